// The copy of payments/lottery.py and payments/settlement.py, for a respondent who has finished.
import { deviceWins, digitalLottery, draw, throwsOf } from "./draws";
import { decimal, type Fraction, fractionText, money, ONE, over, plus, times, ZERO } from "./fraction";
import { accuracy, type Bet, betOf, type PickFirst } from "./rules";
import type { Lottery, Mimic, Outcome, PaymentRecord, Question, Settlement, Terms } from "./terms";

/** Thrown, and caught in `settle`, while an outcome or a draw by hand is missing. */
class Pending extends Error {}

interface Stake {
  question: Pick<Question, "id" | "prize" | "cash">;
  bet: Bet;
  note: string;
  firstDraws: Record<string, number>;
}
type Played = Stake & Partial<Pick<Lottery, "numbers" | "winning" | "won">>;

/** A question may be called "constructor", which every object seems to hold. */
const own = <T>(values: Record<string, T> | undefined, name: string): T | undefined =>
  values && Object.keys(values).includes(name) ? values[name] : undefined;

/** Work out a payment. Its status is "pending" while an outcome or a draw by hand is missing. */
export function settle(terms: Terms, record: PaymentRecord): Settlement {
  const fee = money(decimal(terms.fee), terms.places);
  try {
    const { question, played, averaged } = playAll(terms, record);
    const bonus = money(played.map(amountOf).reduce(plus, ZERO), terms.places);
    const shown = (each: Played) => lotteryOf(each, terms.places);
    const total = money(plus(decimal(fee), decimal(bonus)), terms.places);
    const lotteries = played.map(shown);
    return { status: "settled", question, lotteries, averaged: averaged.map(shown), fee, bonus, total };
  } catch (error) {
    if (!(error instanceof Pending)) throw error;
    return { status: "pending", question: "", lotteries: [], averaged: [], fee, bonus: null, total: null };
  }
}

function playAll(terms: Terms, record: PaymentRecord) {
  const paid = terms.questions;
  const result = (question: string, played: Played[], averaged: Stake[] = []) => ({
    question,
    played,
    averaged,
  });
  if (record.unpaid || !paid.length) return result("", []);
  if (terms.pay === "all")
    return result(
      "all",
      paid.map((each) => play(terms, record, each)),
    );
  if (terms.pay === "average" && !record.by_hand) {
    const stakes = paid.map((each) => stakeOf(terms, record, each));
    const chance = over(stakes.map(({ bet }) => bet.chance).reduce(plus), stakes.length);
    const question = { id: "average", prize: paid[0].prize, cash: false };
    return result(
      "average",
      [drawDigitally(record, { question, bet: { chance }, note: "", firstDraws: {} })],
      stakes,
    );
  }
  const question = paidQuestion(paid, record);
  return result(question.id, [play(terms, record, question)]);
}

function paidQuestion(paid: Question[], record: PaymentRecord): Question {
  const recorded = own(record.draws, "paid_question");
  if (recorded !== undefined) {
    const question = paid.find(({ id }) => id === recorded);
    if (!question) throw new RangeError(`${recorded} is not a paid question.`);
    return question;
  }
  if (record.by_hand && paid.length > 1) throw new Pending();
  return paid[Number(draw(record, "paid_question", BigInt(paid.length))) - 1];
}

function stakeOf(terms: Terms, record: PaymentRecord, question: Question): Stake {
  const answer = own(record.answers, question.id) ?? null;
  const firstDraws: Record<string, number> = {};
  const stake = (bet: Bet, note = "") => ({ question, bet, note, firstDraws });
  const pick = (name: string, faces: number) => {
    const recorded = own(record.draws, `${question.id}_${name}`);
    const atTheOffice = question.type === "rate" && !question.rate_known;
    if (recorded === undefined && record.by_hand && !atTheOffice) throw new Pending();
    firstDraws[name] = Number(recorded ?? draw(record, `${question.id}_${name}`, BigInt(faces)));
    if (firstDraws[name] > faces) throw new Pending();
    return firstDraws[name];
  };
  if (answer === null) {
    const isCommon = question.type !== "mimic" && !question.own_outcome && !question.urn.length;
    if (isCommon && !own(record.outcomes, question.id)) throw new Pending();
    return stake({ chance: ZERO }, "not answered");
  }
  if (question.type === "mimic") return stake({ chance: accuracy(question, answer as number[]) });
  const outcome = own(record.outcomes, question.id) ?? urnOutcome(question, pick);
  if (outcome.value === null) return stake({ chance: terms.if_void === "prize" ? ONE : ZERO }, outcome.text);
  return stake(betOf(question, answer, outcome, pick, Boolean(record.by_hand)));
}

function urnOutcome({ type, urn }: Exclude<Question, Mimic>, pick: PickFirst): Outcome {
  if (!urn.length) throw new Pending();
  let ball = pick(
    "urn",
    urn.reduce((sum, balls) => sum + balls),
  );
  let place = 0;
  for (; ball > urn[place]; place++) ball -= urn[place];
  // An event's balls are numbered "yes" first.
  return { value: type === "binary" ? 1 - place : place, of: null, text: "" };
}

function play(terms: Terms, record: PaymentRecord, question: Question): Played {
  const stake = stakeOf(terms, record, question);
  if (question.type === "mimic" || question.cash) return stake;
  if (!record.by_hand) return drawDigitally(record, stake);
  const faces = Number(own(record.draws, `${question.id}_faces`) ?? question.device.faces);
  const recorded = throwsOf(question.device).map((name) => own(record.draws, `${question.id}_${name}`));
  const isMissing = recorded.includes(undefined);
  const { n, d } = stake.bet.chance;
  if (stake.note || (isMissing && d === 1n)) return { ...stake, won: n === d };
  if (isMissing) throw new Pending();
  const numbers = recorded.map(Number);
  return { ...stake, numbers, won: deviceWins({ ...question.device, faces }, stake.bet, numbers) };
}

function drawDigitally(record: PaymentRecord, stake: Stake): Played {
  return { ...stake, ...digitalLottery(record, `${stake.question.id}_draw`, stake.bet.chance) };
}

function amountOf({ question, bet, won }: Played): Fraction {
  return times(decimal(question.prize), question.cash ? bet.chance : won ? ONE : ZERO);
}

function lotteryOf(played: Played, places: number): Lottery {
  const { question, bet, note, firstDraws, numbers = [], winning = null, won = null } = played;
  return {
    question: question.id,
    prize: money(decimal(question.prize), places),
    cash: question.cash,
    chance: fractionText(bet.chance),
    note,
    first_draws: firstDraws,
    numbers,
    winning,
    won,
  };
}
