// Valid answers for jsPsych's simulation mode, from its own random numbers, so that its seed applies.
import type { JsPsych } from "jspsych";
import { apportion, times } from "../../widgets/numbers";
import type { Page } from "../plan";
import type { Answer, Result } from "../records";

const DEFAULT_BALLS = 10;

export function simulatedEntry(page: Page, random: JsPsych["randomization"]): Answer {
  const { widget, bins, options, number, box } = page;
  if (widget && bins) {
    const peak = random.randomInt(0, bins - 1);
    const heights = times(bins, (bin) => Math.exp(-(((bin - peak) / (0.5 + bins / 6)) ** 2)));
    const { input, balls, total } = widget.attributes;
    if (input === "balls") return apportion(heights, Number(balls ?? DEFAULT_BALLS));
    return apportion(heights, 100).map((share) => (total ? share : share / 100));
  }
  if (widget) return random.randomInt(0, Number(widget.attributes.scale));
  if (page.check) return "passed";
  if (options)
    return page.type === "consent" ? "yes" : options[random.randomInt(0, options.length - 1)].value;
  if (number) {
    const [low, high] = number.whole
      ? [Math.ceil(number.min), Math.floor(number.max)]
      : [number.min, number.max];
    return Math.min(high, Math.max(low, random.randomInt(0, 100)));
  }
  return box ? "simulated".slice(0, box.length) : null;
}

export function simulatedResult(page: Page, entry: Answer, rt: number, language: string): Result {
  const isLate = page.limitMs !== null && rt > page.limitMs && !page.check;
  const answer = isLate ? null : entry;
  return {
    answer,
    state: isLate ? "timed out" : answer === null ? "skipped" : "answered",
    draft: null,
    language,
    input: page.widget?.attributes.input ?? null,
    ms: Math.min(rt, page.limitMs ?? rt),
    attempts: page.check ? 1 : 0,
    made: 0,
    edits: [],
  };
}
