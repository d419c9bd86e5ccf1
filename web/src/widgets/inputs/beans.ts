import { button, counters, enable, html, set, write } from "../dom";
import { keySteps, onKeys, onPress } from "../gestures";
import { clamp, isList, isWhole, sum } from "../numbers";
import type { ProbabilityInput } from "../probability";

/** Counters shared between two labelled piles, one counter for each point of the scale. The data is [yes, no]. */
export const beans: ProbabilityInput<number[]> = (context) => {
  const { scale, say, stage, data, draft } = context;
  stage.classList.add(scale > 100 ? "tiny-beans" : scale > 20 ? "small-beans" : "large-beans");
  const tally = html("div", stage, "tally", { role: "status" });
  const [words, pool] = [html("span", tally), html("span", tally, "counters")];
  const row = html("div", stage, "piles");
  stage.appendChild(context.headline);

  /** Beans come from the pool and then from the other pile. Once all are placed, they go back to the other pile. */
  const add = (pile: number, wanted: number) => {
    const [own, other] = [data()[pile], data()[1 - pile]];
    const count = clamp(own + wanted, 0, scale);
    const rest = own + other === scale ? scale - count : Math.min(other, scale - count);
    if (count !== own) draft(count > own ? "add" : "remove", pile ? [rest, count] : [count, rest]);
  };

  const piles = [context.yes, context.no].map((name, pile) => {
    const column = html("div", row, pile ? "pile second" : "pile");
    const bowl = html("div", column, "bowl", {
      role: "spinbutton",
      tabindex: 0,
      "aria-label": name,
      "aria-valuemin": 0,
      "aria-valuemax": scale,
      "aria-readonly": context.readonly,
    });
    write(html("bdi", bowl), name);
    const dots = html("span", bowl, "counters");
    const group = html("div", column, "field");
    const less = button(group, "less", say("less", { name }), true);
    const number = html("b", group);
    const more = button(group, "more", say("more", { name }), true);
    for (const node of [less, more]) set(node, { tabindex: -1 }).classList.add("editing");
    const rest = write(html("button", column, "rest worded editing", { type: "button" }), say("the_rest"));
    onPress(context, less, () => add(pile, -1));
    onPress(context, more, () => add(pile, 1));
    onPress(context, bowl, () => add(pile, 1));
    onPress(context, rest, () => add(pile, scale - sum(data())));
    onKeys(context, bowl, (event) => {
      const steps = keySteps(event) || Number(/^[+ ]$|Enter/.test(event.key)) || -Number(event.key === "-");
      if (steps) add(pile, steps);
      return steps;
    });
    return { bowl, dots, number, less, more, rest };
  });

  return {
    hint: say("hint_beans", { count: scale }),
    empty: [0, 0],
    from: (report) => [report, scale - report],
    answer: (counts) => (sum(counts) === scale ? counts[0] : null),
    accepts: (saved) => isList(saved, 2, (count) => isWhole(count, scale)) && sum(saved as number[]) <= scale,
    problem: (counts) => (sum(counts) < scale ? say("place_all", { count: scale }) : ""),
    draw(counts) {
      const left = scale - sum(counts);
      write(words, left ? say("left_to_place", { count: left }) : say("all_placed"));
      counters(pool, scale > 20 ? 0 : left);
      tally.classList.toggle("total_done", !left);
      piles.forEach(({ bowl, dots, number, less, more, rest }, pile) => {
        const count = counts[pile];
        set(bowl, { "aria-valuenow": count, "aria-valuetext": context.spoken(count) });
        counters(dots, count);
        write(number, say.number(count));
        enable(less, count > 0);
        enable(more, count < scale);
        enable(rest, left > 0);
      });
    },
  };
};
