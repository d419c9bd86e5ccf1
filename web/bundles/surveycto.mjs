// The script of SurveyCTO's field plug-in. `export --plugin` packs it with beliefkit.js.
export default [
  {
    entryPoints: ["src/surveycto/index.ts"],
    target: ["chrome66", "safari14.1"],
    outfile: "platforms/xlsform/plugin_files/script.js",
  },
];
