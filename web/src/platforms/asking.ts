import { stopwatch } from "../respondent/clock";
import { type BeliefWidget, type Field, fieldOf } from "../respondent/fields";
import { accuracy } from "../respondent/mimic";
import type { Entered } from "../respondent/page-data";
import { html } from "../widgets/dom";
import { type Reading, readPlain, readWidget } from "./answers";
import { type Frame, type Heading, sayIn, words } from "./frame";
import { pageForm } from "./markup";
import type { Check, Language, Page } from "./plan";
import { type Edit, type Result, thinned } from "./records";

const MOST_EDITS = 4000;
const WARNING_SECONDS = 10;

/** A page in the making. `shownAt` is by the wall clock, so that a reload wins no time. */
export interface Draft {
  id: string;
  shownAt: number;
  entered: Entered;
  state: object | null;
  attempts: number[][];
  made: number;
  edits: Edit[];
}

/** One page for one respondent. */
export interface Sitting extends Heading {
  page(): Page;
  language(): Language;
  unpaid?: boolean;
  draft?: Draft;
  keep?(draft: Draft): void;
}

/** Shows a page until it is left. In a bare frame there is no button, and the platform reads `result` instead. */
export class Asking {
  readonly done: Promise<Result>;
  form!: HTMLFormElement;
  field!: Field;
  /** Called after every change to the answer. */
  onChange = () => {};

  private page: Page;
  private draft: Draft;
  private elapsed: () => number;
  private ticking: number;
  private unsaved = false;
  private resolve!: (result: Result) => void;

  constructor(
    private frame: Frame,
    private sitting: Sitting,
  ) {
    this.page = sitting.page();
    const fresh = { id: this.page.id, shownAt: Date.now(), entered: null, state: null, made: 0 };
    this.draft = sitting.draft?.id === fresh.id ? sitting.draft : { ...fresh, attempts: [], edits: [] };
    this.elapsed = stopwatch(Math.max(0, Date.now() - this.draft.shownAt));
    this.done = new Promise((resolve) => {
      this.resolve = resolve;
    });
    this.ticking = window.setInterval(() => this.tick(), 100);
    addEventListener("pagehide", this.save);
    this.show();
    this.save();
  }

  /** What would be stored if the page were left now. */
  get result(): Result {
    const { page, draft } = this;
    const ms = Math.min(this.elapsed(), page.limitMs ?? 2 ** 31 - 1);
    return {
      ...this.reading(),
      language: this.sitting.language().code,
      input: page.widget?.attributes.input ?? null,
      ms,
      attempts: draft.attempts.length,
      made: draft.made,
      edits: draft.edits,
    };
  }

  /** Whether the page can be left. If not, the respondent is shown why. */
  validate(): boolean {
    const say = sayIn(this.sitting.language());
    let problem = this.field.check();
    if (problem === true && this.page.number && this.reading().state === "incomplete") {
      problem = `${this.page.number.hint} ${say("number_digits")}`;
      this.form.querySelector("input")?.focus();
    }
    this.write(".problem", problem === true ? "" : problem);
    return problem === true;
  }

  stop(): void {
    clearInterval(this.ticking);
    removeEventListener("pagehide", this.save);
  }

  private get widget(): BeliefWidget | null {
    return this.form.querySelector(".input");
  }

  private reading(): Reading {
    const { page, widget } = this;
    if (page.check)
      return { answer: this.hasPassed(page.check) ? "passed" : "failed", state: "answered", draft: null };
    return widget
      ? readWidget(widget, page)
      : readPlain(this.field.read().entered, page, this.sitting.language().locale);
  }

  private hasPassed({ items }: Check): boolean {
    return this.draft.attempts.some((chosen) => items.every(({ right }, item) => chosen[item] === right));
  }

  private show(): void {
    const { frame, sitting, draft } = this;
    const [page, language] = [sitting.page(), sitting.language()];
    const choice = sitting.choice && { ...sitting.choice, choose: (code: string) => this.translate(code) };
    const main = frame.open(language, { ...sitting, choice });
    frame.root.classList.toggle("wide", !!page.mimic);
    this.page = page;
    this.form = pageForm(main, page, { language, unpaid: !!sitting.unpaid, attempts: draft.attempts });
    this.field = fieldOf(this.form, {
      language: language.code,
      words: language.words,
      required: page.required,
    });
    if (draft.entered !== null || draft.state) this.field.restore({ ...draft, ms: 0 });
    if (page.mimic)
      (this.form.querySelector(".shown") as BeliefWidget).value = page.mimic.target.map(
        (share) => share / 1e6,
      );
    if (this.widget) this.field.onEdit((action, device) => this.record(action, device));
    this.form.addEventListener("input", () => this.changed());
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (frame.look !== "bare") this.submit();
    });
    if (frame.look !== "bare" && !(page.limitMs && page.limitMs === page.minimumMs)) {
      const actions = html("div", this.form, "actions");
      html("span", actions, "wait");
      // The second click of a double click would leave the next page unread.
      words("button", actions, language.words.next, "primary").addEventListener(
        "click",
        (event) => event.detail > 1 && event.preventDefault(),
      );
    }
    this.showScore();
    this.showTime();
    frame.announce();
  }

  private translate(code: string): void {
    this.save();
    this.sitting.choice?.choose(code);
    this.show();
    this.onChange();
  }

  private record(action: string, device: string): void {
    const { draft } = this;
    draft.edits.push([++draft.made, action, device, this.elapsed(), this.field.read().entered as Edit[4]]);
    if (draft.edits.length > MOST_EDITS) draft.edits = thinned(draft.edits, MOST_EDITS / 2);
    this.changed();
  }

  private changed(): void {
    this.unsaved = true;
    this.write(".problem", "");
    this.showScore();
    this.onChange();
  }

  private save = (): void => {
    this.unsaved = false;
    // A check with no tries left has no field to read, and keeps its last attempt on show.
    if (!this.form.querySelector(".item:disabled")) Object.assign(this.draft, this.field.read());
    this.sitting.keep?.(this.draft);
  };

  private tick(): void {
    if (this.unsaved) this.save();
    this.showTime();
    if (this.page.limitMs && this.elapsed() >= this.page.limitMs) this.timeOut();
  }

  private submit(): void {
    const { page, draft } = this;
    if (page.limitMs && this.elapsed() >= page.limitMs) this.timeOut();
    else if (this.elapsed() < (page.minimumMs ?? 0) || !this.validate()) return;
    else if (page.check && draft.attempts.length < page.check.attempts) this.attempt(page.check);
    else this.leave(this.result);
  }

  /** After the last wrong try they stay, to read the right answers, unless the study ends for them. */
  private attempt(check: Check): void {
    const { attempts } = this.draft;
    attempts.push(this.field.read().entered as number[]);
    this.save();
    if (this.hasPassed(check) || (attempts.length === check.attempts && check.onFailure === "end"))
      this.leave(this.result);
    else this.show();
  }

  private timeOut(): void {
    const { result } = this;
    this.leave(result.state === "skipped" ? { ...result, state: "timed out" } : result);
  }

  private leave(result: Result): void {
    this.stop();
    this.form.classList.add("sending");
    this.form.inert = true;
    this.resolve(result);
  }

  private showTime(): void {
    const say = sayIn(this.sitting.language());
    const secondsTo = (ms: number | null) => Math.max(0, Math.ceil(((ms ?? 0) - this.elapsed()) / 1000));
    const [left, seconds] = [secondsTo(this.page.limitMs), secondsTo(this.page.minimumMs)];
    const next = this.form.querySelector<HTMLButtonElement>(".actions button");
    if (next) next.disabled = seconds > 0;
    this.write(".wait", seconds ? say("wait", { seconds }) : "");
    this.write("[role=timer]", `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`);
    this.form.querySelector(".clock")?.classList.toggle("short", left <= WARNING_SECONDS);
    if (left === WARNING_SECONDS) this.write(".clock-news", say("time_nearly_up"));
  }

  private showScore(): void {
    const { page, widget } = this;
    if (!page.mimic || !widget) return;
    const { prize, currency } = page.mimic;
    const { locale } = this.sitting.language();
    const score = widget.weights === null ? null : accuracy(widget.weights as number[], page.mimic);
    this.write(
      ".accuracy",
      score?.toLocaleString(locale, { style: "percent", minimumFractionDigits: 1 }) ?? "–",
    );
    const worth = this.reading().state === "answered" ? (prize ?? 0) * (score ?? 0) : 0;
    if (currency) this.write(".worth", worth.toLocaleString(locale, { style: "currency", currency }));
  }

  private write(selector: string, text: string): void {
    const node = this.form.querySelector(selector);
    if (node && node.textContent !== text) node.textContent = text;
  }
}
