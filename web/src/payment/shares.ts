// The copy of core/shares.py: distributions as whole numbers.
import { decimal, gcd, roundedUnits, total } from "./fraction";
import type { Answer, Question } from "./terms";

export const SHARES = 1_000_000;

/** Whole numbers in proportion to the weights. What is left goes to the largest remainders, lowest bin first. */
export function toShares(weights: (number | string)[], sum = SHARES): number[] {
  const exact = weights.map(decimal);
  const unit = exact.reduce((common, { d }) => (common / gcd(common, d)) * d, 1n);
  const counts = exact.map(({ n, d }) => n * (unit / d));
  const whole = total(counts);
  const shares = counts.map((count) => Number((count * BigInt(sum)) / whole));
  const remainders = counts.map((count, bin) => ({ bin, left: (count * BigInt(sum)) % whole }));
  remainders.sort((a, b) => (a.left === b.left ? a.bin - b.bin : a.left > b.left ? -1 : 1));
  const missing = shares.reduce((left, share) => left - share, sum);
  for (const { bin } of remainders.slice(0, missing)) shares[bin] += 1;
  return shares;
}

/** What is stored, and paid, for a valid answer as an input gives it. */
export function storedAnswer(question: Question, entered: Answer | null): Answer | null {
  if (!Array.isArray(entered) || question.type === "binary" || question.type === "rate") return entered;
  if (!entered.some(Boolean)) return null;
  const { balls } = question;
  if (question.type === "distribution") return toShares(entered, balls ?? SHARES);
  if (!balls) {
    return question.raw
      ? entered.map((height) => Number(roundedUnits(decimal(height), 6)))
      : toShares(entered);
  }
  // A copy with balls still to place is worth what it shows.
  const isPartial = entered.every(Number.isInteger) && entered.reduce((sum, count) => sum + count) < balls;
  return isPartial
    ? entered.map((count) => Math.floor((count * SHARES) / balls))
    : toShares(toShares(entered, balls));
}
