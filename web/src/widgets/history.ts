export interface Snapshot {
  touched: boolean;
  data: unknown;
  /** Set through `value`, so the input's anchors or handles are not the respondent's own. */
  given?: boolean;
}

const MOST_UNDO = 500;

/** The answer as it is now, and the answers that undo and redo lead to. */
export class History {
  past: Snapshot[] = [];
  future: Snapshot[] = [];
  /** Where the interaction under way began. */
  private settled: Snapshot;

  constructor(public now: Snapshot) {
    this.settled = now;
  }

  /** Make the present one step of undo. False if the interaction changed nothing. */
  commit(): boolean {
    const [before, after] = [this.settled, this.now].map(({ touched, data }) =>
      JSON.stringify([touched, data]),
    );
    if (before === after) return false;
    this.past = [...this.past.slice(1 - MOST_UNDO), this.settled];
    this.future = [];
    this.settled = this.now;
    return true;
  }

  cancel(): void {
    this.now = this.settled;
  }

  travel(direction: "undo" | "redo"): boolean {
    const [from, to] = direction === "undo" ? [this.past, this.future] : [this.future, this.past];
    const next = from.pop();
    if (!next) return false;
    to.push(this.now);
    this.now = this.settled = next;
    return true;
  }
}
