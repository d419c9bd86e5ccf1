// The last page. Its payment is provisional: `beliefkit import` works it out again.
import type * as PaymentScript from "../payment";
import type { Answer, Lottery, Settlement } from "../payment/terms";
import { html, set } from "../widgets/dom";
import { sum } from "../widgets/numbers";
import { type Frame, type Say, sayIn, words } from "./frame";
import { fact, table } from "./markup";
import type { Exit, Payment } from "./plan";
import type { Run } from "./run";

/** static/payment.js, which only the last screen loads. */
declare const beliefkitPayment: typeof PaymentScript;

function answerTo(run: Run, { terms }: Payment, id: string): Answer | null {
  const question = terms.questions.filter((each) => each.id === id)[0];
  return beliefkitPayment.storedAnswer(question, JSON.parse(run.cell(id) || "null"));
}

/** The payment, if the browser can know it. */
export function settlementOf(run: Run): Settlement | null {
  const payment = run.arm.payment?.[0];
  if (!payment || run.ending !== "finished" || !(run.arm.draws || run.unpaid)) return null;
  const answers: Record<string, Answer | null> = {};
  for (const { id } of payment.terms.questions) answers[id] = answerTo(run, payment, id);
  const { outcomes, terms } = payment;
  return beliefkitPayment.settle(terms, {
    secret: run.end.secret,
    nonce: "",
    answers,
    outcomes,
    unpaid: run.unpaid,
  });
}

/** The completion code and the way back to the panel. A preview has no way back. */
export function exitOf({ plan, ending, visit }: Run): Exit {
  const { code, url } = (plan.exits as Record<string, Exit>)[ending === "finished" ? ending : "early"];
  const id = encodeURIComponent(visit.respondent || visit.id);
  return { code, url: visit.kind === "live" && url ? url.split("{id}").join(id) : null };
}

/** Show the ending, and give the element for what the platform adds. `unsent` says that Next is still needed. */
export function showEnding(frame: Frame, run: Run, { code, url }: Exit, unsent: boolean): HTMLElement {
  const { ending, language, visit } = run;
  const say = sayIn(language);
  const main = frame.open(language, { preview: visit.kind === "preview" ? visit.arm : undefined });
  const card = html("section", main, `card ending ${ending}`);
  set(words("h1", card, say(`${ending}_title`)), { tabindex: -1 });
  if (ending === "screened_out" || !unsent) words("p", card, say(ending));
  if (unsent) words("p", card, say("press_next", { next: say("next") }));
  if (code || url) {
    const inset = html("div", card, "inset completion");
    if (code) set(words("code", words("p", inset, say("completion_code")), code, "code"), { dir: "ltr" });
    const back = say(ending === "finished" ? "return" : "return_early");
    if (url) set(words("a", inset, back, "button primary"), { href: url, rel: "noreferrer" });
  }
  const payment = run.arm.payment?.[run.spoken];
  if (payment && ending === "finished")
    new Account(run, payment, say).show(html("section", main, "card payment"));
  frame.announce();
  return main;
}

/** The card that says what was earned, and how. */
class Account {
  private settlement: Settlement | null;

  constructor(
    private run: Run,
    private payment: Payment,
    private say: Say,
  ) {
    this.settlement = settlementOf(run);
  }

  show(card: HTMLElement): void {
    const { settlement, payment, say } = this;
    words("h2", card, say("payment_title"));
    if (this.run.unpaid) words("p", card, say("unpaid_after_check"));
    const lotteries = settlement?.lotteries ?? [];
    const inCash = lotteries.length > 1 ? lotteries.filter(({ cash }) => cash) : [];
    this.list(card, settlement?.averaged ?? [], ["result", "win_chance"]);
    this.list(card, inCash, ["result", "accuracy", "earned"]);
    const watched = lotteries.filter((each) => !inCash.includes(each)).map((each) => this.play(card, each));
    const sums = html("dl", card, "sums drawn");
    if (Number(payment.terms.fee)) fact(sums, say("fee"), this.money(payment.terms.fee));
    fact(sums, say("bonus"), settlement?.bonus ? this.money(settlement.bonus) : say("pending"));
    if (!settlement?.total) {
      this.showWaiting(card);
      return;
    }
    (fact(sums, say("total"), this.money(settlement.total)).parentNode as Element).className = "total";
    words("p", card, say("provisional"), "help");
    card.classList.add("drawing");
    Promise.all(watched).then(() => card.classList.remove("drawing"));
  }

  private showWaiting(card: HTMLElement): void {
    const { payment, say } = this;
    if (payment.waiting.length) words("h3", card, say("pending_title"));
    words("p", card, say(payment.waiting.length ? "pending_text" : "pending_draw"));
    const list = html("dl", card, "waiting");
    for (const [name, date] of payment.waiting) fact(list, name, date);
  }

  private play(card: HTMLElement, lottery: Lottery): Promise<void> {
    const { payment, say } = this;
    const section = html("section", card, "lottery");
    if (payment.terms.pay === "one" && payment.questions.length > 1)
      words("p", section, say("picked"), "eyebrow");
    words("h3", section, this.nameOf(lottery));
    const list = html("dl", section);
    for (const [key, text] of this.facts(lottery)) fact(list, say(key), text);
    const stage = html("div", section);
    const verdict = lottery.won ? say("won", { amount: this.money(lottery.prize) }) : say("lost");
    if (!lottery.cash) words("p", section, verdict, `verdict drawn${lottery.won ? " won" : ""}`);
    if (lottery.winning === null || lottery.note) return Promise.resolve();
    const { look, wording } = payment;
    return new Promise((onShown) =>
      beliefkitPayment.showDraw(stage, lottery, {
        look,
        wording,
        language: this.run.language.locale,
        onShown,
      }),
    );
  }

  private list(card: HTMLElement, lotteries: Lottery[], keys: string[]): void {
    if (!lotteries.length) return;
    const facts = lotteries.map((each) => this.facts(each));
    const used = keys.filter((key) => facts.some((each) => each.has(key)));
    table(card, {
      caption: "",
      header: ["question", ...used].map((key) => this.say(key)),
      rows: lotteries.map((each, row) => [
        this.nameOf(each),
        ...used.map((key) => facts[row].get(key) ?? "–"),
      ]),
    });
  }

  private nameOf({ question }: Lottery): string {
    return this.payment.questions.find(({ id }) => id === question)?.name ?? this.say("averaged");
  }

  private facts(lottery: Lottery): Map<string, string> {
    const { payment, say } = this;
    const facts = new Map<string, string>();
    const [numerator, denominator = 1] = lottery.chance.split("/").map(Number);
    const chance = numerator / denominator;
    const terms = payment.terms.questions.find(({ id }) => id === lottery.question);
    if (terms) {
      const answer = answerTo(this.run, payment, terms.id);
      const { results } = payment.questions.filter(({ id }) => id === terms.id)[0];
      const ball = lottery.first_draws.urn ?? (results.length > 1 ? Number.NaN : 0);
      const result = results.find(({ lastBall }) => ball <= lastBall);
      if (answer === null) facts.set("your_answer", say("not_answered"));
      else if ("scale" in terms)
        facts.set("your_answer", say("out_of", { count: answer as number, scale: terms.scale }));
      else if (Array.isArray(answer) && typeof result?.bin === "number")
        facts.set("your_answer", say("on_result", { share: this.percent(answer[result.bin] / sum(answer)) }));
      if (result) facts.set("result", result.text);
    }
    if (!lottery.cash) return facts.set("win_chance", this.percent(chance));
    if (terms?.type === "mimic") facts.set("accuracy", this.percent(chance));
    return facts.set("earned", this.money(chance * Number(lottery.prize)));
  }

  private percent(share: number): string {
    return share.toLocaleString(this.run.language.locale, { style: "percent", maximumFractionDigits: 2 });
  }

  private money(amount: string | number): string {
    const { currency, places } = this.payment.terms;
    const digits = { minimumFractionDigits: places, maximumFractionDigits: places };
    return Number(amount).toLocaleString(this.run.language.locale, {
      style: "currency",
      currency,
      ...digits,
    });
  }
}
