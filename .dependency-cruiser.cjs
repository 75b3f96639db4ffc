/** From the top down. A layer may import from those below it, and never from one above. */
const LAYERS = [
  ["cli/", "index\\.ts$", "attention\\.ts$", "capability\\.ts$", "job\\.ts$"],
  ["table\\.ts$"],
  ["packs/"],
  ["runner/", "mcp/", "hooks/", "server/"],
  ["operations/"],
  ["verify/"],
  ["store/", "views/", "hosts/", "channels/", "formats/", "capabilities/"],
  ["providers/"],
  ["kernel/"],
];

const inAny = (paths) => `^src/(${paths.join("|")})`;

module.exports = {
  forbidden: [
    ...LAYERS.slice(1).map((layer, i) => ({
      name: "imports-point-down",
      severity: "error",
      from: { path: inAny(layer) },
      to: { path: inAny(LAYERS.slice(0, i + 1).flat()) },
    })),
    {
      name: "every-file-has-a-layer",
      severity: "error",
      from: { path: "^src/" },
      to: { path: "^src/", pathNot: inAny(LAYERS.flat()) },
    },
    {
      name: "kernel-and-views-do-no-io",
      severity: "error",
      from: { path: inAny(["kernel/", "views/", "attention\\.ts$"]) },
      to: {
        pathNot: [
          inAny(["kernel/", "views/"]),
          "^node_modules/(picomatch|croner|stemmer|fastest-levenshtein|fast-string-(truncated-)?width|fast-wrap-ansi)/",
        ],
      },
    },
    {
      name: "nothing-needs-the-page",
      severity: "error",
      from: { path: "^src/" },
      to: { path: "^web/" },
    },
    {
      name: "the-page-runs-only-pure-code",
      severity: "error",
      from: { path: "^web/" },
      to: { path: "^src/", pathNot: inAny(["kernel/", "views/"]), dependencyTypesNot: ["type-only"] },
    },
    {
      name: "no-cycles",
      severity: "error",
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
    { name: "resolvable", severity: "error", from: {}, to: { couldNotResolve: true } },
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default"] },
  },
};
