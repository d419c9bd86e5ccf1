import { randomHex } from "../respondent/page-data";
import type { Draft, Sitting } from "./asking";
import type { Arm, Ending, Language, Plan } from "./plan";
import { cellOf, type End, FIELDS, fieldsOf, pack, type Result, unpack, type Visit } from "./records";
import { Scratch } from "./scratch";

/** What a platform knows of the response when a screen opens. */
export interface Arrival {
  /** The platform's id for it, which keeps one person's drafts from the next. */
  response?: string;
  /** The arm, if the platform assigns it. */
  arm?: string;
  /** The fields that earlier screens wrote. */
  known?: Map<string, string>;
}

/** A mistake in how the survey is set up, which is shown in place of the page. */
export class SetupError extends Error {}

/** One respondent on one screen: their arm and order, and what they have answered. */
export class Run {
  readonly visit: Visit;
  readonly arm: Arm;
  readonly scratch: Scratch;
  private known: Map<string, string>;
  private preferences: Scratch;
  /** Apart from the rest, since it is written many times a second. */
  private drafts: Scratch;

  constructor(
    readonly plan: Plan,
    { response = "", arm, known = new Map() }: Arrival = {},
  ) {
    this.known = known;
    const scope = [plan.study, response, plan.screen].join();
    this.scratch = new Scratch("beliefkit", scope);
    this.drafts = new Scratch("beliefkit draft", scope);
    this.preferences = new Scratch("beliefkit language", [plan.study, response].join());
    this.visit = plan.screen
      ? unpack(this.required(FIELDS.visit))
      : (this.scratch.get<Visit>("visit") ?? this.scratch.set("visit", newVisit(plan, arm)));
    this.arm = armNamed(plan, this.visit.arm);
  }

  /** The place of the chosen language in the plan's lists. */
  get spoken(): number {
    const chosen = this.preferences.get("language") ?? this.visit.language;
    return Math.max(
      0,
      this.plan.languages.findIndex(({ code }) => code === chosen),
    );
  }

  get language(): Language {
    return this.plan.languages[this.spoken];
  }

  /** The ids of this screen's pages, in the respondent's order. */
  get pages(): string[] {
    const here = this.arm.pages[0].map((place) => this.plan.pages[place].id);
    return this.visit.order.split(",").filter((id) => here.includes(id));
  }

  get ending(): Ending {
    const stop = this.plan.stops.find(([id, value]) => this.cell(id) === value);
    return stop ? (stop[1] === "no" ? "no_consent" : "screened_out") : "finished";
  }

  get unpaid(): boolean {
    return this.plan.unpaidAfter.some((id) => this.cell(id) === "failed");
  }

  /** The secret is made only now, so that no one can fit their reports to their draws. */
  get end(): End {
    if (!this.plan.closes) return unpack(this.required(FIELDS.end));
    const secret = this.arm.draws && this.ending === "finished" ? randomHex(32) : "";
    return this.scratch.get<End>("end") ?? this.scratch.set("end", { at: Date.now(), secret });
  }

  result(id: string): Result | undefined {
    return this.scratch.get(`result ${id}`);
  }

  keep(id: string, result: Result): void {
    this.scratch.set(`result ${id}`, result);
  }

  /** Leave nothing of this respondent for the next one in this tab. */
  forget(): void {
    for (const kept of [this.scratch, this.drafts, this.preferences]) kept.clear();
  }

  cell(id: string): string {
    const result = this.result(id);
    return result ? cellOf(result.answer) : (this.known.get(id) ?? "");
  }

  sitting(id: string): Sitting {
    const order = this.visit.order.split(",");
    return {
      page: () => pageOf(this.plan, this.arm, this.spoken, id),
      language: () => this.language,
      choice: { languages: this.plan.languages, choose: (code) => this.preferences.set("language", code) },
      step: [order.indexOf(id) + 1, order.length],
      preview: this.visit.kind === "preview" ? this.visit.arm : undefined,
      unpaid: this.unpaid,
      draft: this.drafts.get<Draft>("draft"),
      keep: (draft) => this.drafts.set("draft", draft),
    };
  }

  /** Everything that this screen hands to the platform. */
  fields(): [string, string][] {
    const fields: [string, string][] = this.plan.screen ? [] : [[FIELDS.visit, pack(this.visit)]];
    for (const id of this.pages) {
      const result = this.result(id);
      if (result) fields.push(...fieldsOf(id, result, this.arm.id, this.plan.longestLog));
    }
    if (this.plan.closes) fields.push([FIELDS.end, pack(this.end)]);
    return fields;
  }

  private required(field: string): string {
    const cell = this.known.get(field);
    if (cell) return cell;
    throw new SetupError(
      `The field "${field}" did not come from an earlier page. Start from the survey's first page, ` +
        "and keep the pages and fields that beliefkit made in their order.",
    );
  }
}

export function armNamed({ arms }: Plan, name: string): Arm {
  const arm = arms.find(({ id }) => id.toLowerCase() === name.toLowerCase());
  if (arm) return arm;
  const ids = arms.map(({ id }) => id).join(", ");
  throw new SetupError(`The field "arm" holds "${name}". Set it to one of ${ids} before this page.`);
}

export function pageOf(plan: Plan, arm: Arm, language: number, id: string) {
  return arm.pages[language].map((place) => plan.pages[place]).filter((page) => page.id === id)[0];
}

function newVisit(plan: Plan, assigned?: string): Visit {
  const link = new URLSearchParams(location.search);
  const isPreview = link.has("preview");
  const named = assigned ?? (link.get("preview") || null);
  const places = plan.arms.reduce<Arm[]>((all, arm) => all.concat(Array(arm.weight).fill(arm)), []);
  const arm = plan.arms.length > 1 && named !== null ? armNamed(plan, named) : shuffled(places)[0];
  return {
    v: 1,
    id: randomHex(10),
    study: plan.study,
    respondent: (plan.idParameter && link.get(plan.idParameter)?.trim().slice(0, 200)) || "",
    kind: isPreview ? "preview" : "live",
    arm: arm.id,
    language: (plan.languages.find(({ code }) => code === link.get("language")) ?? plan.languages[0]).code,
    order: arm.shuffles.reduce(traded, arm.order).join(","),
    started: Date.now(),
  };
}

/** The pages, after these runs of them have traded places at random. */
function traded(order: string[], runs: string[][]): string[] {
  const moved = shuffled(runs).map((run) => order.filter((id) => run.includes(id)));
  const result: string[] = [];
  let before: string[] | undefined;
  for (const id of order) {
    const run = runs.find((each) => each.includes(id));
    if (!run) result.push(id);
    else if (run !== before) result.push(...(moved.shift() ?? []));
    before = run;
  }
  return result;
}

function shuffled<T>(items: T[]): T[] {
  const keyed = items.map((item) => ({ item, key: randomHex(8) }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ item }) => item);
}
