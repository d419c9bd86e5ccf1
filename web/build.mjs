// Builds the JavaScript that ships inside the Python package.
//   node build.mjs [NAME…]   build every bundle, or only those of bundles/NAME.mjs
//   node build.mjs --check   fail if a committed file differs from a fresh build
// Each file in bundles/ exports a list of esbuild options, with `outfile` relative to the package.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = dirname(fileURLToPath(import.meta.url));
const check = process.argv.includes("--check");
const wanted = process.argv.slice(2).filter((word) => !word.startsWith("--"));
const defaults = { absWorkingDir: here, bundle: true, minify: true, format: "iife", target: "es2017" };

for (const file of readdirSync(join(here, "bundles"))) {
  if (wanted.length && !wanted.includes(basename(file, ".mjs"))) continue;
  for (const options of (await import(`./bundles/${file}`)).default) {
    const outfile = join(here, "../src/beliefkit", options.outfile);
    const { outputFiles } = await build({ ...defaults, ...options, outfile, write: false });
    for (const { path, text } of outputFiles) {
      if (!check) {
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, text);
      } else if (!existsSync(path) || readFileSync(path, "utf8") !== text) {
        console.error(`${path} is stale. Run "npm run build" in web/ and commit the result.`);
        process.exitCode = 1;
      }
    }
  }
}
