import { binList } from "../bin-list";
import type { DistributionInput } from "../distribution";
import { button, circle, counters, enable, html, set, svg, write } from "../dom";
import { keySteps, onKeys, onPress } from "../gestures";
import { apportion, clamp, isList, isWhole, sum, times } from "../numbers";

/** More balls than this are too small to count, so they are shown as bars and numbers. */
const COUNTABLE = 25;

/** The Distribution Builder: a fixed number of balls goes into the bins. */
export const balls: DistributionInput<number[]> = (context) => {
  const { bins, chart, say, balls: all, data, draft } = context;
  const { cells, layout, inRows } = binList(context, 44);
  const stacks = svg("path", chart.canvas, "stacks");
  const [words, pool] = [html("span", context.tally), html("span", context.tally, "counters")];

  const add = (bin: number, wanted: number) => {
    const count = clamp(wanted, -data()[bin], all - sum(data()));
    chart.choose(bin);
    if (count)
      draft(
        count > 0 ? "add" : "remove",
        data().map((old, index) => old + (index === bin ? count : 0)),
      );
    else if (wanted > 0 && !context.readonly) context.warn(say("none_left"));
  };
  chart.surface.addEventListener("click", (event) => {
    const box = chart.plot.getBoundingClientRect();
    if (!inRows()) add(chart.binAt((event.clientX - box.left) / box.width), 1);
    context.commit();
  });

  const controls = cells.map((cell, bin) => {
    const name = bins.labels[bin];
    const group = html("div", cell, "field");
    const less = button(group, "less", say("less", { name }), true);
    const held = html("div", group, "held", {
      role: "spinbutton",
      tabindex: 0,
      "aria-label": name,
      "aria-valuemin": 0,
      "aria-valuemax": all,
      "aria-readonly": context.readonly,
    });
    const more = button(group, "more", say("more", { name }), true);
    for (const node of [less, more]) set(node, { tabindex: -1 }).classList.add("editing");
    onPress(context, less, () => add(bin, -1));
    onPress(context, more, () => add(bin, 1));
    onPress(context, held, () => add(bin, 1));
    onKeys(context, held, (event) => {
      const steps = keySteps(event) || Number(/^[+ ]$|Enter/.test(event.key)) || -Number(event.key === "-");
      if (steps) add(bin, steps);
      return steps;
    });
    return { less, more, held, number: html("b", held), dots: html("span", held, "counters") };
  });

  // The axis holds half of the balls, and grows only when a stack needs it to.
  const ceiling = (counts: number[]) => {
    const stride = Math.ceil(all / (all > COUNTABLE ? 4 : 2));
    return Math.min(all, stride * (Math.floor(Math.max(...counts) / stride) + 1));
  };

  return {
    hint: say("hint_balls", { count: all }),
    categories: true,
    outOf: all,
    layout,
    ceiling,
    empty: times(bins.count, () => 0),
    answer: (counts) => counts.slice(),
    from: (given) => apportion(given, all),
    accepts: (saved) =>
      isList(saved, bins.count, (count) => isWhole(count, all)) && sum(saved as number[]) <= all,
    problem: (counts) => (sum(counts) < all ? say("place_all", { count: all }) : ""),
    draw(counts) {
      const left = all - sum(counts);
      write(words, left ? say("left_to_place", { count: left }) : say("all_placed"));
      counters(pool, all > COUNTABLE ? 0 : left);
      context.tally.classList.toggle("total_done", !left);

      const top = context.yMax * all || ceiling(counts);
      const radius = Math.floor(Math.min(chart.height / top, chart.width / bins.count) * 0.46);
      const stacked = all <= COUNTABLE && radius >= 4 && !inRows();
      const ball = (bin: number) => (level: number) => circle(...chart.at(bin, (level + 0.5) / top), radius);
      set(stacks, {
        d: stacked ? counts.map((count, bin) => times(count, ball(bin)).join("")).join("") : "",
      });
      chart.node.classList.toggle("stacked", stacked);

      controls.forEach(({ less, more, held, number, dots }, bin) => {
        const count = counts[bin];
        const spoken = `${say("out_of", { count, scale: all })}, ${say.percent(count / all)}`;
        set(held, { "aria-valuenow": count, "aria-valuetext": spoken }).classList.toggle("none", !count);
        write(number, say.number(count));
        counters(dots, all > COUNTABLE ? 0 : count);
        enable(less, count > 0);
        enable(more, left > 0);
      });
    },
  };
};
