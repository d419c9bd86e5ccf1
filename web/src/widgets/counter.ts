import type { Context } from "./contract";
import { button, counters, enable, html, set, speak, write } from "./dom";
import { keyControl, onPress } from "./gestures";

/** More counters than this are too many to count by eye, so only their number is shown. */
export const COUNTABLE = 25;

/** A row of −, whatever `middle` adds, and +. The arrow keys do the same, so Tab passes the buttons by. */
export function stepper<Data, Middle>(
  context: Context<Data>,
  parent: HTMLElement,
  name: string,
  step: (by: number) => void,
  middle: (row: HTMLElement) => Middle,
): [HTMLElement, Middle, HTMLElement] {
  const row = html("div", parent, "field");
  const stepButton = (kind: "less" | "more", by: number) => {
    const node = set(button(row, kind, context.say(kind, { name }), true), { tabindex: -1 });
    onPress(context, node, () => step(by));
    return node;
  };
  return [stepButton("less", -1), middle(row), stepButton("more", 1)];
}

/** A place that holds up to `all` counters, filled by its buttons, a tap or the keys. Returns how to update it. */
export function holder<Data>(
  context: Context<Data>,
  parent: HTMLElement,
  name: string,
  all: number,
  add: (count: number) => void,
): (count: number, canAdd: boolean) => void {
  const { say } = context;
  const [less, held, more] = stepper(context, parent, name, add, (row) =>
    set(keyControl(context, html("div", row, "held"), "spinbutton", name, add), { "aria-valuemax": all }),
  );
  const [number, dots] = [html("b", held), html("span", held, "counters")];
  onPress(context, held, () => add(1));
  return (count, canAdd) => {
    const spoken = `${say("out_of", { count, scale: all })}, ${say.percent(count / all)}`;
    speak(held, count, spoken);
    write(number, say.number(count));
    counters(dots, all > COUNTABLE ? 0 : count);
    enable(less, count > 0);
    enable(more, canAdd);
  };
}

/** Show in `tally` how many of `all` counters are still to be placed. Returns how to update it. */
export function pool<Data>({ say }: Context<Data>, tally: HTMLElement, all: number): (left: number) => void {
  const [words, dots] = [html("span", tally), html("span", tally, "counters")];
  return (count) => {
    write(words, say(count ? "left_to_place" : "all_placed", { count }));
    counters(dots, all > COUNTABLE ? 0 : count);
    tally.classList.toggle("total_done", !count);
  };
}
