import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { type BuildOptions, build, type Plugin, type PluginBuild } from "esbuild";
import { unlessBuilt } from "./build-stamp.ts";
import { buildWeb } from "./build-web.ts";

const { version } = JSON.parse(readFileSync("package.json", "utf8")) as { version: string };
const shared: BuildOptions = { bundle: true, platform: "node", format: "cjs", target: "node20", logLevel: "warning" };

/** Many commands need these, so each is a script with a code cache. Beside its name is what Pawl takes from it. */
const LIBRARIES = {
  kysely: ["kysely", "Kysely, PostgresDialect, SqliteDialect, sql"],
  pg: ["pg", "default"],
  "@secretlint/secretlint-rule-preset-recommend": ["secretlint", "rules"],
} as const;

/** The bundle could `require` these as they are published, ES modules, but Node 22.12 would print a warning each time. */
const CHUNKS = {
  "@agentclientprotocol/sdk": "./acp.cjs",
  "@octokit/core": "./octokit.cjs",
  "@octokit/plugin-paginate-rest": "./octokit-paginate.cjs",
  "entities/decode": "./entities.cjs",
};

/** Few commands need these, and every command would pay for reading them. */
const LOADED_ON_USE = [
  ...["@clack/prompts", "js-yaml", "ai", "@ai-sdk/*"],
  ...["@modelcontextprotocol/*", "jsonc-parser", "smol-toml", "hono", "@hono/node-server", "diff"],
  ...["papaparse", "simple-statistics", "pragmastat", "croner"],
];

/** The commands that agents call on every tick, in small bundles, each command with its module in the table. */
const SMALL_BUNDLES = {
  quick: {
    status: "./operations/overview/status.ts",
    "todo add": "./operations/todo/add.ts",
  },
  pick: { "quota should-run": "./operations/quota/should-run.ts" },
  hook: { hook: "./hooks/hook.ts" },
  update: {
    "todo update": "./operations/todo/update.ts",
    "quota spend-slot": "./operations/quota/spend-slot.ts",
  },
  claim: { "todo claim": "./operations/todo/claim.ts" },
  complete: { "todo complete": "./operations/todo/complete.ts" },
};

type Verbs = Record<string, string>;

/** What the command line takes from the table, with only these commands. Each is exported under its verb in camel case. */
function tableOf(verbs: Verbs): string {
  const entries = Object.entries(verbs).map(([verb, module]) => {
    const name = verb.replace(/[ -](.)/g, (_, initial: string) => initial.toUpperCase());
    return `["${name}", { verb: "${verb}", load: async () => (await import("${module}")).${name} }]`;
  });
  return `export const ENTRIES = [${entries}]; export const everyEntry = () => ENTRIES.map(([, entry]) => entry);`;
}

/** Leaves out every other command, and what only help, the inbox or an imported review loop needs. */
function only(verbs: Verbs): Plugin {
  return {
    name: "only",
    setup(bundler: PluginBuild): void {
      bundler.onLoad({ filter: /src.table\.ts$/ }, () => ({ contents: tableOf(verbs) }));
      bundler.onResolve({ filter: /^\.\.?\// }, ({ kind, importer, path }) => ({
        external:
          kind === "dynamic-import" && /(cli.main|requestable|lacking)\.ts$/.test(importer) && path !== "./attend.ts",
      }));
    },
  };
}

/** These compile large Unicode classes as they load, and most commands never measure a text. */
const widthsOnUse: Plugin = {
  name: "widths-on-use",
  setup(bundler: PluginBuild): void {
    bundler.onResolve({ filter: /^fast-string-(truncated-)?width$/ }, ({ path, namespace }) =>
      namespace === "file" ? { path, namespace: "on-use" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "on-use" }, ({ path }) => ({
      contents: `export default (...given) => require("${path}").default(...given);`,
      resolveDir: ".",
    }));
  },
};

/** Secretlint's preset sets up three parts of lodash as it loads, and needs them only once a rule has matched. */
const matcherOnUse: Plugin = {
  name: "matcher-on-use",
  setup(bundler: PluginBuild): void {
    bundler.onLoad({ filter: /secretlint-rule-preset-recommend/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(
        "= requireRegexpStringMatcher();",
        "= { matchPatterns: (...given) => requireRegexpStringMatcher().matchPatterns(...given) };",
      ),
    }));
  },
};

/** One function in one file, which the launcher compiles with a code cache. */
async function buildScript(name: string, options: BuildOptions): Promise<string> {
  const { outputFiles } = await build({
    ...shared,
    write: false,
    banner: { js: "(function (module, require, __filename) {" },
    footer: { js: "})" },
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 200,
    // In a script, `import()` has no loader.
    supported: { "dynamic-import": false },
    ...options,
  });
  // esbuild leaves Unicode in regular expressions, and one such character doubles the source's size in memory.
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const script = (outputFiles?.[0]?.text ?? "").replace(/[\u0080-\uffff]/g, escaped);
  writeFileSync(`dist/${name}.js`, script);
  return script;
}

/** The command line as one CommonJS file, which starts several times faster than its modules do. */
function buildBundle(name: string, verbs?: Verbs): Promise<string> {
  return buildScript(name, {
    entryPoints: [["claim", "complete"].includes(name) ? "src/cli/hand-main.ts" : "src/cli/main.ts"],
    plugins: verbs ? [widthsOnUse, only(verbs)] : [widthsOnUse],
    external: [...LOADED_ON_USE, ...Object.keys(LIBRARIES), ...Object.values(CHUNKS)],
    alias: CHUNKS,
    // `--debug` runs the whole bundle, whose stack traces keep their names.
    minifyIdentifiers: verbs !== undefined,
    define: { PAWL_VERSION: JSON.stringify(version), "import.meta.url": "__filename" },
  });
}

function buildLibraryScript(id: string, name: string, taken: string): Promise<string> {
  // pg is a CommonJS module, and the bundle takes that whole for its default.
  const contents = taken === "default" ? `module.exports = require("${id}");` : `export { ${taken} } from "${id}";`;
  const external = ["pg-native", "pg-cloudflare"];
  return buildScript(name, { stdin: { contents, resolveDir: "." }, external, plugins: [matcherOnUse] });
}

async function buildCli(): Promise<void> {
  const small = Object.entries(SMALL_BUNDLES);
  const bundles = await Promise.all([
    buildBundle("cli"),
    ...Object.entries(LIBRARIES).map(([id, [name, taken]]) => buildLibraryScript(id, name, taken)),
    ...small.map(([name, verbs]) => buildBundle(name, verbs)),
  ]);
  const verbs = small.flatMap(([name, verbs]) => Object.keys(verbs).map((verb) => [verb, name]));
  const scripts = Object.fromEntries(Object.entries(LIBRARIES).map(([id, [name]]) => [id, name]));
  const hash = createHash("sha256").update(bundles.join("")).digest("hex").slice(0, 12);
  await build({
    ...shared,
    entryPoints: ["src/cli/launcher.ts"],
    outfile: "dist/pawl.cjs",
    banner: { js: "#!/usr/bin/env node" },
    define: {
      PAWL_BUNDLE_HASH: JSON.stringify(hash),
      PAWL_SMALL_BUNDLES: JSON.stringify(verbs),
      PAWL_LIBRARIES: JSON.stringify(scripts),
    },
  });
  chmodSync("dist/pawl.cjs", 0o755);
}

async function buildChunks(): Promise<void> {
  await build({
    ...shared,
    entryPoints: ["src/job.ts"],
    outfile: "dist/job.cjs",
    define: { "import.meta.url": "__filename" },
  });
  for (const [name, file] of Object.entries(CHUNKS))
    await build({ ...shared, entryPoints: [name], outfile: `dist/${file}` });
}

async function buildLibrary(): Promise<void> {
  await promisify(execFile)(process.execPath, [
    "node_modules/typescript/bin/tsc",
    "-p",
    "tsconfig.build.json",
    "--noCheck",
  ]);
}

await unlessBuilt(async () => {
  rmSync("dist", { recursive: true, force: true });
  mkdirSync("dist");
  await Promise.all([buildCli(), buildChunks(), buildLibrary(), buildWeb()]);
  cpSync("src/zh", "dist/zh", { recursive: true });
});
