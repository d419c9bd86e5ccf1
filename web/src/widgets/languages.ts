type Languages = Record<string, Record<string, string>>;

const page = window as { beliefkitWording?: Languages };
page.beliefkitWording ||= {};

/** Wording by language, shared between the main script and its add-ons. */
export const languages = page.beliefkitWording;
export const LANGUAGE_ADDED = "beliefkit-language";
