/** An exact number that is 0 or more, in lowest terms. No float decides a payment. */
export interface Fraction {
  n: bigint;
  d: bigint;
}

export function gcd(a: bigint, b: bigint): bigint {
  return b ? gcd(b, a % b) : a;
}

export function fraction(numerator: bigint | number, denominator: bigint | number = 1): Fraction {
  const n = BigInt(numerator);
  const d = BigInt(denominator);
  const common = gcd(n, d);
  return { n: n / common, d: d / common };
}

export const ZERO = fraction(0);
export const ONE = fraction(1);

export const plus = (a: Fraction, b: Fraction) => fraction(a.n * b.d + b.n * a.d, a.d * b.d);
export const times = (a: Fraction, b: Fraction) => fraction(a.n * b.n, a.d * b.d);
export const over = (a: Fraction, divisor: number) => fraction(a.n, a.d * BigInt(divisor));
export const oneMinus = (a: Fraction) => fraction(a.d - a.n, a.d);
export const squaredGap = (a: Fraction, b: Fraction) =>
  fraction((a.n * b.d - b.n * a.d) ** 2n, (a.d * b.d) ** 2n);
export const total = (numbers: bigint[]) => numbers.reduce((sum, each) => sum + each, 0n);

/** As Python writes it: "91/100", or "1". */
export const fractionText = ({ n, d }: Fraction) => (d === 1n ? `${n}` : `${n}/${d}`);

/** The number that a decimal stands for: 0.1 is one tenth. */
export function decimal(value: string | number): Fraction {
  const parts = /^(\d{1,40})(?:\.(\d{1,40}))?(?:e([+-]?\d{1,3}))?$/.exec(String(value));
  if (!parts) throw new RangeError(`${value} is not a number of 0 or more.`);
  const [, whole, places = "", exponent = "0"] = parts;
  const shift = Number(exponent) - places.length;
  const digits = BigInt(whole + places);
  return shift < 0 ? fraction(digits, 10n ** BigInt(-shift)) : fraction(digits * 10n ** BigInt(shift));
}

/** The nearest whole number of 10^−places, half up. */
export const roundedUnits = ({ n, d }: Fraction, places: number) =>
  (2n * n * 10n ** BigInt(places) + d) / (2n * d);

/** The amount that is paid, with all of the currency's places. */
export function money(amount: Fraction, places: number): string {
  const digits = String(roundedUnits(amount, places)).padStart(places + 1, "0");
  return places ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits;
}

/** The square root, rounded down. */
export function wholeRoot(square: bigint): bigint {
  let root = square;
  for (let next = (root + 1n) / 2n; next < root; next = (root + square / root) / 2n) {
    root = next;
    if (!root) break;
  }
  return root;
}
