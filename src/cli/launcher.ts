import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { runInNewContext, Script } from "node:vm";
import { LEFT_OUT } from "./left-out.ts";

/** Set by the build. */
declare const PAWL_BUNDLE_HASH: string;
declare const PAWL_LIBRARIES: Record<string, string>;
declare const PAWL_SMALL_BUNDLES: [verb: string, bundle: string][];

type Bundle = { main: (argv: readonly string[]) => Promise<number> };

const STALE_MS = 30 * 24 * 60 * 60 * 1_000;

/** A small bundle has only a few commands, and no help. Where the verb is in any doubt, the whole one runs. */
function bundleFor(argv: readonly string[]): string {
  if (["--help", "-h", "--debug"].some((flag) => argv.includes(flag))) return "cli";
  const words = argv.slice(argv[0] === "--json" ? 1 : 0);
  return PAWL_SMALL_BUNDLES.find(([verb]) => verb.split(" ").every((word, i) => words[i] === word))?.[1] ?? "cli";
}

/**
 * Compiling the bundle is a large part of a short command, so V8's compiled code is kept between runs.
 * It holds only the functions that ran, which is why each command has a file of its own.
 */
function cacheFileFor(argv: readonly string[], bundle: string): string | undefined {
  const { XDG_CACHE_HOME, HOME } = process.env;
  const root = XDG_CACHE_HOME || (HOME && join(HOME, ".cache"));
  const [first = "", second = ""] = argv.filter((word) => /^[a-z][a-z-]{1,15}$/.test(word));
  const verb = ["goal", "todo", "quota", "inbox", "notify", "hook"].includes(first) ? `${first}-${second}` : first;
  return root
    ? join(root, "pawl", `${PAWL_BUNDLE_HASH}-${process.version}-${process.arch}-${bundle}-${verb}`)
    : undefined;
}

function readCache(file: string | undefined): Buffer | undefined {
  try {
    return file ? readFileSync(file) : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(file: string, script: Script): void {
  try {
    const folder = dirname(file);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(`${file}.${process.pid}`, script.createCachedData(), { flush: true });
    renameSync(`${file}.${process.pid}`, file);
    for (const other of readdirSync(folder).map((entry) => join(folder, entry))) {
      if (Date.now() - statSync(other).mtimeMs > STALE_MS) rmSync(other);
    }
  } catch {
    // Pawl runs without it.
  }
}

/** Slow to load. Most commands import them and never call them. */
const LOADED_ON_USE = [
  "node:child_process",
  "node:crypto",
  "croner",
  "diff",
  "kysely",
  "node:os",
  "node:readline",
  "node:timers/promises",
  "node:tty",
  "node:zlib",
];

/** The bundle lies beside this file, and so can use its `require`. Loading `node:module` would start the ES module loader. */
const createRequire = (from: string): NodeJS.Require =>
  dirname(from) === __dirname ? require : require("node:module").createRequire(from);

const libraries = new Map<string, unknown>();

/** The build has made some libraries into scripts, which have a code cache as a bundle does. */
function requireNow(id: string): unknown {
  const script = PAWL_LIBRARIES[id];
  if (script && !libraries.has(id)) libraries.set(id, load(script));
  return script ? libraries.get(id) : require(id);
}

function requireLazily(id: string): unknown {
  if (id === "node:module") return { createRequire };
  if (id.endsWith(".ts")) throw Object.assign(new Error(`${id} is not in this bundle.`), { code: LEFT_OUT });
  if (!LOADED_ON_USE.includes(id)) return requireNow(id);
  let loaded: Record<string | symbol, unknown> | undefined;
  const get = (_: object, name: string | symbol): unknown => {
    loaded ??= requireNow(id) as typeof loaded;
    return loaded?.[name];
  };
  return new Proxy({}, { get });
}

/** Left alone, V8 lets a runner's young generation grow to 32 MB, and its old one to four times what is in use. */
const SMALL_HEAP = "--semi-space-growth-factor=1 --heap-growing-percent=30";

/** An import keeps its entries and drops its rows, which V8 would take for long-lived too, and collect at great cost. */
const IMPORT_HEAP = "--heap-growing-percent=10 --no-allocation-site-pretenuring";

/** A turn by hand is over before an optimiser or a second thread would repay itself. A long search is still compiled. */
const NO_MACHINE_CODE =
  "--no-sparkplug --no-opt --no-parallel-scavenge --regexp-tier-up-ticks=100 --no-regexp-peephole-optimization";

/** Cached code is good only under the flags that it was made with. So Node's own modules come before them, and Pawl's after. */
function setFlags(flags: string, modules = ["node:child_process", "node:crypto", "node:zlib"]): void {
  for (const id of modules) require(id);
  require("node:v8").setFlagsFromString(flags);
}

const argv = process.argv.slice(2);
const bundle = bundleFor(argv);
// Only by hand: a runner may see its first lead days later, when Pawl has been installed anew.
if (bundle === "claim" || bundle === "complete") LOADED_ON_USE.push("@secretlint/secretlint-rule-preset-recommend");
if (bundle === "complete") setFlags(NO_MACHINE_CODE);
else if (bundle === "claim") setFlags(NO_MACHINE_CODE, ["node:child_process"]);
else if (argv.includes("run") || argv.includes("evolve")) setFlags(SMALL_HEAP);
else if (argv.includes("import")) setFlags(IMPORT_HEAP);
else if (argv.includes("compare")) {
  // It reads one large file after another, and V8 would keep the first until it had grown well past both.
  setFlags("--expose-gc");
  globalThis.gc = runInNewContext("gc");
}

/** The scripts that ran with no good cache. */
const uncached: [file: string, script: Script][] = [];

function load<Exports>(name: string): Exports {
  const filename = join(__dirname, `${name}.js`);
  const cacheFile = cacheFileFor(argv, name);
  const cachedData = readCache(cacheFile);
  const script = new Script(readFileSync(filename, "latin1"), { filename, cachedData });
  if (cacheFile && (!cachedData || script.cachedDataRejected)) uncached.push([cacheFile, script]);
  const module = { exports: {} as Exports };
  script.runInThisContext()(module, requireLazily, filename);
  return module.exports;
}

load<Bundle>(bundle)
  .main(argv)
  .catch((error: { code?: unknown }) =>
    error.code === LEFT_OUT ? load<Bundle>("cli").main(argv) : Promise.reject(error),
  )
  .then((exitCode) => {
    // Not `process.exit`: Node 20's SQLite folds its log into the store only as Node frees its statements.
    process.exitCode = exitCode;
    const ranWhole = exitCode === 0 || exitCode === 3;
    if (ranWhole) for (const [file, script] of uncached) writeCache(file, script);
  });
