import type { Context } from "./contract";
import { stepper } from "./counter";
import { html, set } from "./dom";
import { keySteps, onKeys } from "./gestures";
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
  const step = (by: number) => {
    const value = input.value.trim() ? typedNumber(input.value, say.decimalComma) : 0;
    if (!Number.isNaN(value)) enter("step", entryFor(clamp(tidy(value + by), 0, highest), say));
  };
  // Not type="number": browsers hand over "" for an entry that they cannot read.
  const [, input] = stepper(context, parent, name, step, (row) =>
    html("input", row, "", {
      inputmode: whole ? "numeric" : "decimal",
      autocomplete: "off",
      maxlength: LONGEST_ENTRY,
      "aria-label": name,
      readonly: context.readonly ? "" : null,
    }),
  );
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
