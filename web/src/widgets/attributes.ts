/** A mistake by the page's author. It is shown in place of the widget, in English. */
export class AttributeError extends Error {}

export function refuse(element: Element, name: string, fix: string): never {
  const text = element.getAttribute(name) || "";
  throw new AttributeError(`${name}="${text.replace(/^(.{60}).+/, "$1…")}" ${fix}.`);
}

/** Templates often write readonly="false", which HTML's own rule would read as true. */
export const flag = (element: Element, name: string) =>
  element.hasAttribute(name) && !/^(false|0)$/i.test(element.getAttribute(name) as string);

export const decimal = (text: string) =>
  /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i.test(text) ? Number(text) : NaN;

export const commaList = (text: string) => text.replace(/^\s*\[|\]\s*$/g, "").split(",");

export function wholeNumber(element: Element, name: string, lowest: number, highest: number): number | null {
  const text = element.getAttribute(name);
  if (text === null) return null;
  const value = decimal(text);
  if (Number.isInteger(value) && value >= lowest && value <= highest) return value;
  return refuse(element, name, `must be a whole number from ${lowest} to ${highest}`);
}

/** A JSON list or object of texts. */
export function texts<T extends object>(element: Element, name: string, example: T): T | null {
  const text = element.getAttribute(name);
  if (text === null) return null;
  try {
    const value = JSON.parse(text);
    // Not Object.values, which the Prototype library replaces with one that lists a list's methods too.
    const allText = Object.keys(value).every((key) => typeof value[key] === "string");
    if (allText && value.constructor === example.constructor) return value;
  } catch {
    // Refused below, with the same advice as JSON of the wrong shape.
  }
  return refuse(element, name, `must be JSON like ${JSON.stringify(example)}`);
}

/** The entry of `options` that the attribute names, or `fallback` without the attribute. */
export function choice<T>(element: Element, options: Record<string, T>, fallback: string): [string, T] {
  const name = (element.getAttribute("input") || fallback).trim().toLowerCase();
  const names = Object.keys(options);
  return names.includes(name)
    ? [name, options[name]]
    : refuse(element, "input", `must be one of ${names.join(", ")}`);
}
