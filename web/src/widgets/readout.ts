import type { Bins } from "./bins";
import type { Words } from "./words";

/** The first bin, last bin and chance of the shortest run of bins that holds at least 80%. */
function shortestRun(chances: number[]): [number, number, number] {
  let best: [number, number, number] = [0, chances.length, 0];
  let first = 0;
  let held = 0;
  chances.forEach((chance, last) => {
    held += chance;
    while (held - chances[first] >= 0.8 - 1e-9) held -= chances[first++];
    const shorter = best[1] - best[0] - (last - first);
    if (held >= 0.8 - 1e-9 && (shorter > 0 || (!shorter && held > best[2] + 1e-9)))
      best = [first, last, held];
  });
  return best;
}

/** A distribution in one sentence. */
export function inWords(chances: number[], bins: Bins, say: Words): string {
  const { edges, labels } = bins;
  const [first, last, held] = shortestRun(chances);
  const unbounded = edges?.[first] === -Infinity && edges[last + 1] === Infinity;
  if (edges && held && !unbounded)
    return say("readout_range", { chance: say.percent(held, held < 0.995), range: bins.range(first, last) });
  const peak = Math.max(...chances);
  const likeliest = labels.filter((_, bin) => chances[bin] > peak - 1e-9);
  return likeliest.length > 3
    ? ""
    : say("readout_likeliest", { bin: likeliest.join(" / "), chance: say.percent(peak) });
}
