// The whole of beliefkit.<language>.js. It may load before or after beliefkit.js.
import { LANGUAGE_ADDED, languages } from "./languages";

declare const LANGUAGE: string;
declare const WORDING: Record<string, string>;

languages[LANGUAGE] = WORDING;
document.dispatchEvent(new Event(LANGUAGE_ADDED));
