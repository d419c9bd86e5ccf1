// The script and the stylesheet of the pages that beliefkit's own server shows.
const target = ["chrome66", "safari14.1", "firefox69"];

export default [
  { target, entryPoints: ["src/respondent/index.ts"], outfile: "static/respondent.js" },
  { target, entryPoints: ["src/respondent/styles/index.css"], outfile: "static/respondent.css" },
];
