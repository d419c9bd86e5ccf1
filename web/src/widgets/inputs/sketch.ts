import { binCursor } from "../bin-cursor";
import type { DistributionInput } from "../distribution";
import { set, svg } from "../dom";
import { onDrag, type Point } from "../gestures";
import { isList, replaced, times } from "../numbers";

/** One stroke draws the curve, and a later stroke redraws the bins that it crosses. */
export const sketch: DistributionInput<number[]> = (context) => {
  const { bins, chart, ceiling, say, data, draft } = context;
  const line = svg("path", chart.canvas, "line own");
  const setWeight = (bin: number, weight: number) => draft("set", replaced(data(), bin, weight));

  const cursor = binCursor(context, {
    weight: (bin) => data()[bin],
    setWeight,
    remove: (bin) => setWeight(bin, 0),
    carry(from, to) {
      draft(
        "stroke",
        data().map((old, bin) => ((bin - from) * (bin - to) <= 0 ? data()[from] : old)),
      );
      return true;
    },
  });

  const stroke = (press: Point) => {
    let before = press;
    // A bin takes the stroke's height at its middle. Until the stroke gets there, it follows the pointer.
    const crossed = new Set<number>();
    let within = chart.binAt(press.x);
    return {
      move(point: Point) {
        const weights = data().slice();
        const bin = chart.binAt(point.x);
        const upright =
          Math.abs(point.y - before.y) * point.height > 4 * Math.abs(point.x - before.x) * point.width;
        if (bin !== within || upright) crossed.delete(bin);
        if (!crossed.has(bin)) weights[bin] = context.weightAt(point.y);
        // A fast stroke passes several bins between two events.
        for (let passed = Math.min(bin, within); passed <= Math.max(bin, within); passed++) {
          const part = (chart.middle(passed) - before.x) / (point.x - before.x);
          if (!(part >= 0 && part <= 1)) continue;
          weights[passed] = context.weightAt(before.y + part * (point.y - before.y));
          crossed.add(passed);
        }
        [before, within] = [point, bin];
        cursor.moveTo(bin);
        draft("stroke", weights);
      },
    };
  };
  onDrag(context, chart.surface, chart.plot, stroke);

  return {
    hint: say("hint_sketch"),
    empty: times(bins.count, () => 0),
    ceiling: () => ceiling,
    answer: (weights) => weights,
    from: context.fit,
    accepts: (saved) => isList(saved, bins.count),
    draw(weights, underWay) {
      set(line, { d: `M${weights.map((weight, bin) => chart.at(bin, weight / ceiling)).join("L")}` });
      cursor.draw(underWay);
    },
  };
};
