import { COLOURS, type Look, localNumber, styled } from "./look";
import { DIGITAL_FACES } from "./terms";

const PLACES = String(DIGITAL_FACES).length - 1;
const DIE = {
  display: "inline-block",
  width: "52px",
  margin: "4px",
  border: `2px solid ${COLOURS.win}`,
  borderRadius: "12px",
  background: COLOURS.tint,
  color: COLOURS.ink,
  fontSize: "28px",
  fontWeight: "650",
  lineHeight: "52px",
};

const digitsOf = (number: number) => String(number).padStart(PLACES, "0");

/** Tens and units, and then as many decimals as it takes to tell the draw from the winning limit. */
function diceNeeded(number: number, winning: number): number {
  let count = 2;
  const face = () => 10 ** (PLACES - count);
  while (count < PLACES && winning % face() && Math.floor(number / face()) === Math.floor(winning / face())) {
    count++;
  }
  return count;
}

/** Ten-sided dice that show the draw's first digits, as a number below 100. */
export const dice: Look = (parent, { number, winning, say, language }) => {
  const count = diceNeeded(number, winning);
  const digits = digitsOf(number).slice(0, count);
  const row = styled("div", parent, { direction: "ltr", padding: "8px 0" });
  const faces = [...digits].map((_, place) => {
    // A further die would tell, before the roll, that the draw is close to the limit.
    const group = styled("span", row, { display: place < 2 ? "inline-block" : "none" });
    if (place === 2) styled("b", group, { fontSize: "28px" }, localNumber(0.5, language, 1)[1]);
    return { group, die: styled("span", group, DIE, "?") };
  });
  // Rounded up, the limit still parts the winning rolls of this many dice from the losing ones.
  const places = Math.max(2, count - 2);
  const limit = Math.ceil(winning / 10 ** (PLACES - 2 - places)) / 10 ** places;
  const rolled = Number(digits) / 10 ** (count - 2);
  return {
    rule: say("dice_rule", { limit: localNumber(limit, language, places) }),
    result: say("dice_result", { number: localNumber(rolled, language, count - 2, true) }),
    show(progress) {
      faces.forEach(({ group, die }, place) => {
        const stepsLeft = Math.max(0, Math.ceil(24 * ((place + 2) / (count + 1) - progress)));
        if (progress >= place / (count + 1)) group.style.display = "inline-block";
        die.textContent = String((Number(digits[place]) + 7 * stepsLeft) % 10);
        die.style.transform = stepsLeft ? `rotate(${stepsLeft % 2 ? 9 : -9}deg)` : "";
      });
    },
  };
};
