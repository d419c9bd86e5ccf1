import type { DistributionContext } from "./distribution";
import { button, enable, html, set, speak, write } from "./dom";
import { keyControl, onKeys, onPress } from "./gestures";
import { clamp } from "./numbers";

export interface CursorActions {
  weight(bin: number): number;
  setWeight(bin: number, weight: number): void;
  /** Shift with an arrow key. False keeps the cursor where it is. */
  carry(from: number, to: number): boolean;
  remove(bin: number): void;
  describe?(bin: number): string;
}

/**
 * One chosen bin, for inputs that are drawn on the chart. The arrow keys move and change it, and so do large
 * buttons under the chart: a finger can then set a bin that is only a few pixels wide, and without dragging.
 */
export function binCursor<Data>(context: DistributionContext<Data>, actions: CursorActions) {
  const { bins, chart, say, ceiling } = context;
  let bin = Math.floor((bins.count - 1) / 2);
  const slider = html("div", chart.plot, "cursor", {
    "aria-orientation": "vertical",
    "aria-describedby": "keys",
  });
  const bar = html("div", context.stage, "stepper editing");
  const previous = button(bar, "previous", say("previous"), true);
  const reading = html("div", bar, "reading", { "aria-live": "polite", "aria-atomic": true });
  const [name, chance] = [html("bdi", reading), html("b", reading)];
  const next = button(bar, "next", say("next"), true);
  const [less, more] = [button(bar, "less", "", true), button(bar, "more", "", true)];
  write(html("p", context.stage, "keys editing", { id: "keys" }), say("keys"));

  const moveTo = (target: number) => {
    bin = clamp(target, 0, bins.count - 1);
    chart.choose(bin);
  };
  const look = (target: number) => {
    moveTo(target);
    context.redraw();
  };
  const raise = (hundredths: number) => {
    moveTo(bin);
    actions.setWeight(bin, context.weightAt(actions.weight(bin) / ceiling + hundredths / 100));
  };
  onPress(context, previous, () => look(bin - 1));
  onPress(context, next, () => look(bin + 1));
  onPress(context, less, () => raise(-5));
  onPress(context, more, () => raise(5));
  slider.addEventListener("keyup", () => {
    context.stage.classList.add("by-keyboard");
    moveTo(bin);
  });
  slider.addEventListener("blur", () => chart.choose(-1));
  onKeys(context, slider, ({ key }) => {
    const deleting = /Delete|Backspace/.test(key);
    if (deleting) actions.remove(bin);
    return deleting;
  });
  keyControl(context, slider, "slider", context.label, (steps, { key, shiftKey }) => {
    const target = clamp(bin + steps, 0, bins.count - 1);
    if (/Up|Down/.test(key)) raise(steps);
    else if (!shiftKey || actions.carry(bin, target)) look(target);
  });

  return {
    moveTo,
    draw(underWay: boolean) {
      const label = bins.labels[bin];
      write(name, label);
      write(chance, say.percent(context.chance(bin)));
      if (underWay) return;
      speak(slider, Math.round(clamp(context.chance(bin)) * 100), (actions.describe || context.spoken)(bin));
      set(less, { "aria-label": say("less", { name: label }) });
      set(more, { "aria-label": say("more", { name: label }) });
      enable(previous, bin > 0);
      enable(next, bin < bins.count - 1);
    },
  };
}
