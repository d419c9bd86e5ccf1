import { html, set, write } from "../dom";
import { onKeys } from "../gestures";
import { clamp, times } from "../numbers";
import { labelEnds, type ProbabilityInput, plainReport, type Report } from "../probability";

const MOVES: Record<string, number> = {
  ArrowRight: 1,
  ArrowDown: 1,
  ArrowLeft: -1,
  ArrowUp: -1,
  End: Infinity,
  Home: -Infinity,
};

/** One button for each report. */
export const buttons: ProbabilityInput<Report> = (context) => {
  const { scale, say, draft } = context;
  const group = html("div", context.stage, scale > 20 ? "choices many" : "choices", {
    role: "radiogroup",
    "aria-label": context.label,
    "aria-readonly": context.readonly,
  });
  const choices = times(scale + 1, (report) => {
    const node = html("button", group, "", {
      role: "radio",
      "aria-label": context.spoken(report),
    });
    node.addEventListener("click", () => {
      draft("set", report);
      context.commit();
    });
    return write(node, say.number(report));
  });
  onKeys(context, group, (event) => {
    const by = MOVES[event.key];
    if (!by) return false;
    const report = clamp(choices.indexOf(event.target as HTMLButtonElement) + by, 0, scale);
    choices[report].focus();
    draft("set", report);
    return true;
  });
  labelEnds(context);

  return {
    ...plainReport(scale),
    hint: say("hint_buttons"),
    resize() {
      // As few rows as give every button room for a finger, all of about the same length.
      const fitting = Math.max(2, Math.floor((group.clientWidth + 6) / 48));
      const across =
        scale > 20 ? (fitting < 10 ? 5 : 10) : Math.ceil((scale + 1) / Math.ceil((scale + 1) / fitting));
      group.style.gridTemplateColumns = `repeat(${across},1fr)`;
    },
    draw(report) {
      choices.forEach((node, index) => {
        set(node, { "aria-checked": index === report, tabindex: index === (report || 0) ? 0 : -1 });
      });
    },
  };
};
