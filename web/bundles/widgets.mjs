// beliefkit.js holds every input and the English wording; beliefkit.<language>.js adds a language.
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const wording = new URL("../../src/beliefkit/study/wording/widgets/", import.meta.url);
// Qualtrics reads a dollar sign and a brace in a script as piped text, so template literals are lowered.
const floor = { target: ["chrome66", "safari14.1", "firefox69"], supported: { "template-literal": false } };
const styles = {
  target: floor.target,
  entryPoints: [fileURLToPath(new URL("../src/widgets/styles/index.css", import.meta.url))],
};
const css = buildSync({ ...styles, bundle: true, minify: true, write: false }).outputFiles[0].text.trim();

const languages = readdirSync(wording)
  .map((file) => file.replace(".json", ""))
  .filter((language) => language !== "en");

export default [
  {
    ...floor,
    entryPoints: ["src/widgets/index.ts"],
    define: { STYLES: JSON.stringify(css) },
    outfile: "static/beliefkit.js",
  },
  { ...styles, outfile: "static/beliefkit.widgets.css" },
  ...languages.map((language) => ({
    ...floor,
    entryPoints: ["src/widgets/add-language.ts"],
    define: {
      LANGUAGE: JSON.stringify(language),
      WORDING: readFileSync(new URL(`${language}.json`, wording), "utf8"),
    },
    outfile: `static/beliefkit.${language}.js`,
  })),
];
