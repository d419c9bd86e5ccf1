import { svg } from "../widgets/dom";
import { COLOURS, type Look, styled } from "./look";
import { DIGITAL_FACES } from "./terms";

const RADIUS = 88;
const TURNS = 4;

/** A wheel whose winning sector is the chance. The pointer stops at the draw itself. */
export const spinner: Look = (parent, { number, winning, won, say }) => {
  const wheel = svg("svg", parent, "", { viewBox: "-100 -100 200 200", width: 200, height: 200 });
  const circle = (r: number, attributes: Record<string, string | number>) =>
    svg("circle", wheel, "", { r, ...attributes });
  circle(RADIUS, { fill: COLOURS.line });
  circle(RADIUS / 2, {
    fill: "none",
    stroke: COLOURS.win,
    "stroke-width": RADIUS,
    "stroke-dasharray": `${(Math.PI * RADIUS * winning) / DIGITAL_FACES} 1000`,
    transform: "rotate(-90)",
  });
  circle(RADIUS + 4, { fill: "none", stroke: COLOURS.muted, "stroke-width": 1.5 });
  const outlined = { fill: COLOURS.ink, stroke: "#fff", "stroke-width": 2, "stroke-linejoin": "round" };
  const pointer = svg("path", wheel, "", { d: `M0 ${-RADIUS + 2}L8 0 0 18-8 0z`, ...outlined });
  circle(3, { fill: "#fff" });

  const legend = styled("div", parent, { fontSize: "14px", marginTop: "4px" });
  for (const [key, background] of [
    ["win_area", COLOURS.win],
    ["lose_area", COLOURS.line],
  ]) {
    const entry = styled("span", legend, { margin: "0 8px", whiteSpace: "nowrap" });
    const swatch = { display: "inline-block", width: "12px", height: "12px", borderRadius: "3px" };
    styled("span", entry, { ...swatch, background, margin: "0 6px -1px" });
    entry.append(say(key));
  }
  return {
    rule: "",
    result: say("pointer", { area: say(won ? "win_area" : "lose_area") }),
    show(progress) {
      const turns = (TURNS + (number + 0.5) / DIGITAL_FACES) * (1 - (1 - progress) ** 3);
      pointer.setAttribute("transform", `rotate(${(360 * turns).toFixed(2)})`);
    },
  };
};
