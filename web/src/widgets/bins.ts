import { AttributeError, commaList, decimal, refuse, texts } from "./attributes";
import { times } from "./numbers";
import type { Words } from "./words";

const MOST_BINS = 200;
const INFINITE: Record<string, number> = { inf: Infinity, "+inf": Infinity, "-inf": -Infinity };

export interface Bins {
  count: number;
  /** Null for named categories. */
  edges: number[] | null;
  /** Whether the axis shows names under the bars, rather than numbers between them. */
  named: boolean;
  labels: string[];
  unit: string;
  /** The words for bins `first` to `last` together. */
  range(first: number, last: number): string;
}

function steppedEdges(element: Element, text: string): number[] {
  const [first, last, step, extra] = text.split(":").map(decimal);
  const count = Math.round((last - first) / step);
  if (extra !== undefined || !(step > 0 && Math.abs((last - first) / step - count) < 1e-6))
    refuse(element, "edges", 'must be a first edge, a last edge and a step that reaches it, like "60:122:2"');
  if (count > MOST_BINS) refuse(element, "edges", `gives ${count} bins. Give from 2 to ${MOST_BINS}`);
  const places = Math.min(20, Math.max(0, 9 - Math.floor(Math.log10(step))));
  return times(count + 1, (index) => Number((first + index * step).toFixed(places)) || 0);
}

function readEdges(element: Element, text: string): number[] {
  if (text.includes(":")) return steppedEdges(element, text);
  const parts = commaList(text).map((part) => part.trim());
  const edges = parts.map((part) => INFINITE[part.toLowerCase().replace("infinity", "inf")] ?? decimal(part));
  edges.forEach((edge, index) => {
    if (typeof edge !== "number" || Number.isNaN(edge))
      refuse(
        element,
        "edges",
        `holds "${parts[index]}", which is not a number. Write them like "-inf,0,2.5,5"`,
      );
    if (edge <= edges[index - 1])
      refuse(element, "edges", `must increase, but ${parts[index]} follows ${parts[index - 1]}`);
  });
  return edges;
}

export function readBins(element: Element, say: Words): Bins {
  const text = element.getAttribute("edges");
  const categories = texts(element, "categories", ["Rain", "Sun"]);
  if ((text === null) === !categories)
    throw new AttributeError(`needs either edges="0,5,10" or categories='["Rain","Sun"]', and not both.`);
  const edges = text === null ? null : readEdges(element, text);
  const count = categories?.length ?? Math.max(0, (edges as number[]).length - 1);
  if (count < 2 || count > MOST_BINS)
    refuse(element, edges ? "edges" : "categories", `gives ${count} bin(s). Give from 2 to ${MOST_BINS}`);
  if (categories && new Set(categories).size < count) refuse(element, "categories", "names a category twice");
  const names = texts(element, "labels", ["Low", "High"]) ?? categories;
  if (names && (names.length !== count || !names.every((name) => name.trim())))
    refuse(
      element,
      element.hasAttribute("labels") ? "labels" : "categories",
      `must name each of ${count} bins`,
    );

  const unit = element.getAttribute("unit") ?? "";
  const leads = /^[$£¥₹₦]$/.test(unit);
  const amount = (edge: number) => {
    const value = say.number(edge);
    if (leads) return unit + value;
    return /^[%°]?$/.test(unit) ? value + unit : say("amount", { value, unit });
  };
  const range = (first: number, last: number) => {
    if (!edges || (names && first === last)) return (names as string[])[first];
    const [low, high] = [edges[first], edges[last + 1]];
    if (low === -Infinity) return say("bin_below", { high: amount(high) });
    if (high === Infinity) return say("bin_above", { low: amount(low) });
    return say("bin_between", { low: leads ? amount(low) : low, high: amount(high) });
  };
  return { count, edges, named: !!names, unit, range, labels: times(count, (bin) => range(bin, bin)) };
}
