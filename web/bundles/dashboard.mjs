// The script and the stylesheet of the researcher's dashboard.
export default [
  { entryPoints: ["src/dashboard/index.ts"], outfile: "static/dashboard.js" },
  { entryPoints: ["src/dashboard/styles/index.css"], outfile: "static/dashboard.css" },
];
