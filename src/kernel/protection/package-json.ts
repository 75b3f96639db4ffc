import { parseJsonOrThrow } from "../json.ts";
import { asText } from "../text.ts";
import { TEST_PACKAGE } from "./names.ts";

type Json = Record<string, unknown>;

const SETTINGS = [
  ...["scripts", "config", "packageManager", "wireit"],
  ...["jest", "mocha", "ava", "tap", "c8", "nyc", "eslintConfig", "eslintIgnore", "xo", "standard"],
];

const SOURCES = ["dependencies", "devDependencies", "optionalDependencies", "overrides", "resolutions", "pnpm"];

const INSTALL_HOOK = /^(pre|post)?(install|prepare)$/;

const isObject = (value: unknown): value is Json => typeof value === "object" && value !== null;
const objectOf = (value: unknown): Json => (isObject(value) ? value : {});

/** Nothing for a text that no package manager could read. */
export function parseManifest(text: string): Json | undefined {
  try {
    return objectOf(parseJsonOrThrow(text.replace(/^\ufeff/, "") || "{}"));
  } catch {
    return undefined;
  }
}

export function scriptsOf(manifest: Json | undefined): Json {
  return objectOf(manifest?.scripts);
}

/** Puts back each entry, at any depth, that takes a runner from anywhere but its own package in the registry. */
function withoutFakes(approved: unknown, candidate: unknown, isRunner: (name: string) => boolean): unknown {
  if (!isObject(candidate) || Array.isArray(candidate)) return candidate;
  const entries = Object.entries(candidate).map(([name, source]) => {
    const old = objectOf(approved)[name];
    const isFake = typeof source === "string" && isRunner(name) && /^(?!catalog:).*[:/]|^\.|\.tgz$/.test(source);
    return [name, isFake ? old : withoutFakes(old, source, isRunner)];
  });
  return Object.fromEntries(entries);
}

function workspacesOf({ workspaces }: Json): unknown[] {
  return [objectOf(workspaces).packages ?? workspaces ?? []].flat();
}

/** The candidate's `package.json` with the approved scripts and runner settings. */
export function withApprovedScripts(
  approvedText: string,
  text: string,
  tools: ReadonlySet<string>,
  isNewPackage: boolean,
): string | undefined {
  const [approved, candidate] = [parseManifest(approvedText), parseManifest(text)];
  if (!approved || !candidate) return undefined;
  const result = { ...candidate };
  const isRunner = (name: string): boolean => tools.has(name) || TEST_PACKAGE.test(name);
  for (const key of SOURCES) result[key] = withoutFakes(approved[key], candidate[key], isRunner);

  // A new package's own scripts run only its own tests. Those that run on install can reach every package.
  const hooks = Object.keys(scriptsOf(candidate)).filter((name) => INSTALL_HOOK.test(name));
  if (!isNewPackage) for (const key of SETTINGS) result[key] = approved[key];
  else if (hooks.length > 0)
    result.scripts = { ...scriptsOf(candidate), ...Object.fromEntries(hooks.map((name) => [name])) };

  const commandsOf = ({ bin, name }: Json): string[] =>
    typeof bin === "string" ? [asText(name).replace(/^@[^/]*\//, "")] : Object.keys(objectOf(bin));
  if (commandsOf(candidate).some((name) => tools.has(name) && !commandsOf(approved).includes(name))) {
    result.bin = approved.bin;
  }

  const [was, is] = [workspacesOf(approved), workspacesOf(candidate)];
  const excludesMore = is.some((glob) => asText(glob).startsWith("!") && !was.includes(glob));
  if (excludesMore || was.some((glob) => !is.includes(glob))) result.workspaces = approved.workspaces;

  if (JSON.stringify(result) === JSON.stringify(candidate)) return text;
  return `${JSON.stringify(result, null, /^[ \t]+/m.exec(text)?.[0] ?? 2)}\n`;
}
