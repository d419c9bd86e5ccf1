import type { Context } from "./contract";
import { button, html, set } from "./dom";
import { keySteps, onKeys, onPress } from "./gestures";
import { clamp, tidy, typedNumber } from "./numbers";
import type { Words } from "./words";

export const LONGEST_ENTRY = 24;
export const isEntry = (text: unknown) => typeof text === "string" && text.length <= LONGEST_ENTRY;

/** A number as the respondent would type it, without the grouping that could be misread. */
export function entryFor(value: number, say: Words): string {
  const text = value.toFixed(9).replace(/\.?0+$/, "");
  // A trailing zero keeps "1.250" readable as a decimal if the language changes.
  return (/^[1-9]\d{0,2}\.\d{3}$/.test(text) ? `${text}0` : text).replace(".", say.decimalComma ? "," : ".");
}

interface FieldOptions {
  name: string;
  highest: number;
  whole?: boolean;
  enter(action: string, text: string): void;
}

/** A text field between − and + buttons. It keeps what was typed, even when that is not a number. */
export function numberField<Data>(context: Context<Data>, parent: HTMLElement, options: FieldOptions) {
  const { say } = context;
  const { name, highest, whole, enter } = options;
  const group = html("div", parent, "field");
  const less = button(group, "less", say("less", { name }), true);
  // Not type="number": browsers hand over "" for an entry that they cannot read.
  const input = html("input", group, "", {
    inputmode: whole ? "numeric" : "decimal",
    autocomplete: "off",
    maxlength: LONGEST_ENTRY,
    "aria-label": name,
    readonly: context.readonly ? "" : null,
  });
  const more = button(group, "more", say("more", { name }), true);

  const step = (by: number) => {
    const value = input.value.trim() ? typedNumber(input.value, say.decimalComma) : 0;
    if (!Number.isNaN(value)) enter("step", entryFor(clamp(tidy(value + by), 0, highest), say));
  };
  [less, more].forEach((node, index) => {
    // The arrow keys do the same, so Tab goes straight from field to field.
    set(node, { tabindex: -1 }).classList.add("editing");
    onPress(context, node, () => step(index ? 1 : -1));
  });
  onKeys(context, input, (event) => {
    if (!/Up|Down/.test(event.key)) return false;
    step(keySteps(event) / (event.shiftKey && !whole ? 10 : 1));
    return true;
  });
  input.addEventListener("input", () => enter("type", input.value));
  input.addEventListener("change", context.commit);
  input.addEventListener("blur", context.commit);

  return {
    input,
    draw(text: string, wrong: boolean) {
      if (input.value !== text) input.value = text;
      set(input, { "aria-invalid": wrong || null });
    },
  };
}
