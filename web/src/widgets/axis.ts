import type { Bins } from "./bins";
import { along, html, write } from "./dom";
import { times } from "./numbers";
import type { Words } from "./words";

/** The smallest of 1, 2, 5, 10, 20… (or their tenths and hundredths) that is at least `value`. */
export function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((factor) => factor * power >= value * 0.999999) || 10);
}

/** Label the horizontal axis as densely as `width` pixels allow. */
export function drawAxis(axis: HTMLElement, bins: Bins, say: Words, width: number): void {
  const { count, edges, labels } = bins;
  const column = width / count;
  axis.textContent = "";
  axis.className = `axis ${bins.named ? "names" : "edges"}`;
  if (bins.named || !edges) {
    const longest = Math.max(...labels.map((label) => label.length));
    const every = Math.ceil(Math.min(56, longest * 8 + 6) / column);
    for (let bin = 0; bin < count; bin += every) {
      const name = write(html("span", axis, "", { dir: "auto" }), labels[bin]);
      name.style.width = along(every / count);
      name.style.left = along((1 - every) / 2 / count);
    }
    return;
  }
  const last = count - Number(edges[count] === Infinity);
  const first = Number(edges[0] === -Infinity);
  const texts = edges.map((edge) => (Number.isFinite(edge) ? say.number(edge) : ""));
  // Unequal bins can be read only with every edge labelled, so labels are set as close as they will go.
  const room = Math.max(...texts.map((text, index) => (text + (texts[index + 1] || "")).length)) * 3.6 + 6;
  const least = Math.ceil(room / column);
  const every = least > 2 && least < 5 && count < 20 ? least : roundUp(least);
  // Prefer round numbers: start from an edge that is a multiple of the distance between labels.
  const isRound = (index: number) => {
    const multiple = edges[index] / (edges[index + every] - edges[index]);
    return Math.abs(multiple - Math.round(multiple)) < 1e-6 && index + every <= last;
  };
  const start = times(every, (offset) => first + offset).find(isRound) || first;
  for (let index = start; index <= last; index += every)
    write(html("span", axis), texts[index]).style.left = along(index / count);
  // An arrowhead says that the axis goes on.
  if (first) html("i", axis, "open below");
  if (last < count) html("i", axis, "open above");
}
