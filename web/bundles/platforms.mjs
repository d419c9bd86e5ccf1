// The runner of whole studies, once for each place that hosts it. Each needs beliefkit.js, and payment.js at the end.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const target = ["chrome66", "safari14.1", "firefox69"];
const entryPoints = [fileURLToPath(new URL("../src/platforms/styles.css", import.meta.url))];
const css = buildSync({ target, entryPoints, bundle: true, minify: true, write: false })
  .outputFiles[0].text.trim()
  .replace(/:root\b/g, ":host")
  .replace(/(?<=^|[{},])body\b/g, ".frame")
  .replace(/(?<=^|[{},])main\b/g, ".main");
const python = readFileSync(new URL("../../src/beliefkit/version.py", import.meta.url), "utf8");
const define = { STYLES: JSON.stringify(css), VERSION: /"[^"]+"/.exec(python)[0] };

export default [
  { entryPoints: ["src/platforms/qualtrics.ts"], outfile: "static/qualtrics.js" },
  { entryPoints: ["src/platforms/limesurvey.ts"], outfile: "static/limesurvey.js" },
  { entryPoints: ["src/platforms/jspsych/index.ts"], outfile: "static/plugin-belief.js" },
  { entryPoints: ["src/platforms/runner.ts"], globalName: "beliefkitRunner", outfile: "static/runner.js" },
].map((bundle) => ({ target, define, ...bundle }));
