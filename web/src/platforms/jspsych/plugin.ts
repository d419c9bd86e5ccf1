import type { JsPsych } from "jspsych";
import {
  required,
  time_left,
  time_limit,
  time_nearly_up,
} from "../../../../src/beliefkit/study/wording/pages/en.json";
import { isRightToLeft } from "../../widgets/words";
import { Asking, type Sitting } from "../asking";
import { Frame } from "../frame";
import type { Language, Page } from "../plan";
import type { Result } from "../records";
import type { Run } from "../run";
import { info, type Trial as Written } from "./info";
import { simulatedEntry, simulatedResult } from "./simulate";

type Trial = Written & { study_page: (() => { run: Run; id: string }) | null };
type Data = ReturnType<typeof dataOf>;

/** Asks for a probability or a whole distribution, with any of beliefkit's inputs. */
export class BeliefPlugin {
  static info = info;

  constructor(private jsPsych: JsPsych) {}

  trial(display: HTMLElement, trial: Trial): void {
    // After a reload, the pages that were already left only give their data again.
    const { run, id = trial.name } = trial.study_page?.() ?? {};
    const earlier = run?.result(id);
    if (earlier) this.finish(trial, earlier, false);
    else this.ask(display, trial, false);
  }

  simulate(trial: Trial, mode: string, options: { data?: Partial<Data> }, onLoad: () => void): void {
    const sitting = sittingOf(trial);
    const page = sitting.page();
    const { pluginAPI, randomization } = this.jsPsych;
    const entry =
      options.data?.response === undefined ? simulatedEntry(page, randomization) : options.data.response;
    const rt = Math.max(
      options.data?.rt ?? randomization.sampleExGaussian(1500, 150, 1 / 500, true),
      page.minimumMs ?? 0,
    );
    if (mode === "data-only") {
      onLoad();
      this.finish(
        trial,
        simulatedResult(page, entry, Math.round(rt), sitting.language().code),
        true,
        options.data,
      );
      return;
    }
    const { field, form } = this.ask(this.jsPsych.getDisplayElement(), trial, true);
    onLoad();
    const entered = page.check?.items.map(({ right }) => right) ?? entry;
    field.restore({ entered, state: null, ms: 0 });
    form.dispatchEvent(new Event("input"));
    const next = form.querySelector(".actions button");
    // The button comes on with the first tick of the clock after any minimum time.
    if (next) pluginAPI.clickTarget(next, rt + (page.minimumMs ? 300 : 0));
  }

  private ask(display: HTMLElement, trial: Trial, simulated: boolean): Asking {
    const asking = new Asking(frameIn(display), sittingOf(trial));
    asking.done.then((result) => this.finish(trial, result, simulated));
    return asking;
  }

  private finish(trial: Trial, result: Result, simulated: boolean, given: Partial<Data> = {}): void {
    const { run, id = trial.name } = trial.study_page?.() ?? {};
    run?.keep(id, result);
    this.jsPsych.finishTrial({ ...dataOf(id, result, simulated), ...given });
  }
}

/** jsPsych's own element is only as wide as its content, and a chart has no width of its own. */
export function frameIn(display: HTMLElement): Frame {
  const holder = display.appendChild(document.createElement("div"));
  Object.assign(holder.style, { width: "95vw", maxWidth: "1240px", margin: "0 auto" });
  return new Frame(holder, "embedded");
}

function dataOf(question: string, { answer, ms, made, ...rest }: Result, simulated: boolean) {
  return { question, response: answer, rt: ms, ...rest, edits_made: made, simulated };
}

function sittingOf(trial: Trial): Sitting {
  const { run, id = "" } = trial.study_page?.() ?? {};
  if (run) return run.sitting(id);
  const language: Language = {
    code: trial.language,
    name: "",
    locale: trial.language,
    direction: isRightToLeft(trial.language) ? "rtl" : "ltr",
    title: "",
    words: { next: trial.button_label, required, time_left, time_limit, time_nearly_up },
  };
  return { page: () => writtenPage(trial), language: () => language };
}

function writtenPage(trial: Trial): Page {
  const { edges, categories, prompt } = trial;
  const isDistribution = edges.length > 0 || categories.length > 0;
  const bins = edges.length
    ? { edges: edges.join(",").replace(/Infinity/g, "inf") }
    : { categories: JSON.stringify(categories) };
  const given: Record<string, unknown> = {
    ...(isDistribution ? bins : { scale: trial.scale }),
    input: trial.input,
    label: prompt || null,
    lang: trial.language,
    ...trial.attributes,
  };
  const attributes: Record<string, string> = {};
  for (const [name, value] of Object.entries(given))
    if (value !== null && value !== false) attributes[name] = value === true ? "" : String(value);
  return {
    id: trial.name,
    type: isDistribution ? "distribution" : "binary",
    heading: prompt,
    text: [],
    help: [],
    notes: [],
    required: trial.required,
    limitMs: trial.trial_duration,
    minimumMs: null,
    bins: edges.length ? edges.length - 1 : categories.length,
    widget: { tag: isDistribution ? "belief-distribution" : "belief-probability", attributes },
  };
}
