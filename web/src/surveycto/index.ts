import type { BeliefElement } from "../widgets/element";
import { type Entry, host } from "./host";

type Answer = number | number[];

/** No constraint accepts this, so a half-finished answer is neither kept nor taken for a skip. */
const UNFINISHED = "-1";

const stage = document.getElementById("belief") as HTMLElement;
const asText = (value: unknown) => String(value ?? "");
const letters = (name: string) => name.toLowerCase().replace(/[^a-z0-9]/g, "");

/** Whole numbers in proportion that add up to `parts`. What rounding down leaves goes to the largest remainders. */
function inParts(probabilities: number[], parts: number): number[] {
  const counts = probabilities.map((probability) => Math.floor(probability * parts));
  const left = parts - counts.reduce((sum, count) => sum + count);
  const order = probabilities
    .map((probability, bin) => ({ bin, rest: probability * parts - counts[bin] }))
    .sort((a, b) => b.rest - a.rest || a.bin - b.bin);
  for (const { bin } of order.slice(0, left)) counts[bin] += 1;
  return counts;
}

function answerOf(widget: BeliefElement<Answer>, { parts }: Entry): string {
  if (!widget.state?.touched) return "";
  if (!widget.complete) return UNFINISHED;
  return parts ? inParts(widget.value as number[], parts).join(" ") : asText(widget.value);
}

/** The saved state has the anchors and handles, but it is the form's answer that counts. */
function restore(widget: BeliefElement<Answer>, entry: Entry, answer: string): void {
  try {
    widget.state = JSON.parse(host.getMetaData() || "null");
  } catch {
    // The state is from an earlier version of the question.
  }
  if (answerOf(widget, entry) === answer) return;
  const numbers = /^\d+( \d+)*$/.test(answer) ? answer.split(" ").map(Number) : null;
  widget.value = numbers && (entry.parts ? numbers : numbers[0]);
}

function show(entry: Entry): void {
  const language = letters(host.fieldProperties.LANGUAGE || "");
  const { tag, attributes } =
    entry.widgets.find((each) => letters(each.language) === language) || entry.widgets[0];
  const widget = document.createElement(tag) as BeliefElement<Answer>;
  for (const [name, value] of Object.entries(attributes)) widget.setAttribute(name, value);
  const locked = asText(host.getPluginParameter("locked"));
  if (locked || host.fieldProperties.READONLY) widget.setAttribute("readonly", "");
  stage.append(widget);

  const save = () => {
    host.setAnswer(answerOf(widget, entry));
    host.setMetaData(JSON.stringify(widget.state));
  };
  restore(widget, entry, locked || asText(host.fieldProperties.CURRENT_ANSWER));
  if (locked) host.setAnswer(answerOf(widget, entry) && locked);
  widget.addEventListener("input", save);
  host.setFocus = () => widget.focus({ preventScroll: true });
  host.clearAnswer = () => {
    if (locked) return host.setAnswer(answerOf(widget, entry) && locked);
    widget.value = null;
    save();
  };
}

const entry = host.beliefkitQuestions[asText(host.getPluginParameter("question"))];
host.clearAnswer = () => host.setAnswer("");
if (entry) show(entry);
else stage.textContent = "This plug-in is from another export. Attach the one that came with this form.";
