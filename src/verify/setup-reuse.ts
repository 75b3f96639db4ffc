import { basename, join } from "node:path";
import { readJson } from "../providers/files.ts";
import type { Repository } from "../providers/git/repository.ts";
import { digest } from "../store/rows.ts";

const MANIFEST =
  /^(package\.json|\.npmrc|\.yarnrc.*|pnpm-workspace\.yaml|npm-shrinkwrap\.json|.*[.-]lock(b|\.json|\.yaml)?|pyproject\.toml|setup\.(py|cfg)|requirements.*\.txt|Pipfile|go\.(mod|sum)|Cargo\.toml|Gemfile|composer\.json|pom\.xml|.*\.gradle(\.kts)?|Makefile|.*\.(patch|prisma)|\.gitmodules)$/;

const DEPENDENCY_FOLDER =
  /(^|\/)(node_modules|\.?venv|env|vendor|\.yarn|\.pnp\.[^/]+|\.husky|\.bundle|[^/]+\.egg-info)(\/|$)/;

export function isDependency(path: string): boolean {
  return DEPENDENCY_FOLDER.test(path);
}

/** The last answer for each repository and setup. It holds for any tree that differs in other files only. */
const lastInputs = new Map<string, { tree: string; inputs: string }>();

/** A digest of the files in a tree that decide what setup installs: manifests, and any file that it names. */
export async function setupInputs(repo: Repository, tree: string, setup: string): Promise<string> {
  const named = setup.split(/[\s;&|<>"'=]+/).map((word) => word.replace(/^\.\//, ""));
  const isInput = (path: string, ...modes: (string | undefined)[]): boolean =>
    modes.includes("160000") || MANIFEST.test(basename(path)) || named.includes(path);
  const listed = async (): Promise<string> => {
    const entries = await repo.git.list(["ls-tree", "-r", "-z", "--full-tree", tree]);
    return digest(entries.filter((entry) => isInput(entry.slice(entry.indexOf("\t") + 1), entry.slice(0, 6))));
  };
  const key = `${repo.checkout.commonDir}\0${setup}`;
  const last = lastInputs.get(key);
  if (last?.tree === tree) return last.inputs;
  // Git may have pruned the last tree since.
  const changes = last && (await repo.changes(last.tree, tree).catch(() => undefined));
  const isSame = last && changes?.every(({ path, from, to }) => !isInput(path, from?.mode, to?.mode));
  const inputs = isSame ? last.inputs : await listed();
  lastInputs.set(key, { tree, inputs });
  return inputs;
}

/** Steps that read no source: a package manager's install, or a shell's plainest commands. */
const READS_NO_SOURCE = [
  /^(npm|pnpm|bun) (ci|i|install)\b|^yarn( install\b|$)|\b(uv sync|poetry install|pipenv sync|bundle install|composer install)\b/,
  /^(go mod download|cargo fetch|mkdir|touch|echo|printf|true|sleep|cd|ln)\b|-m venv /,
  // Unless it is editable, pip installs a copy of the project.
  /\bpip\d? install\b(?!(?!.*\s(-e|--editable)\b).*\s["']?\.(\s|\[|$))/,
];

/** An install runs the project's own lifecycle scripts, and some package managers copy a local dependency. */
function installReadsSource(setup: string, folder: string): boolean {
  const manifest = readJson<{ scripts?: Record<string, unknown> }>(join(folder, "package.json"));
  const scripts = ["preinstall", "install", "postinstall", "prepare"].flatMap(
    (name) => manifest?.scripts?.[name] ?? [],
  );
  const runsOwnScript = scripts.some((script) => !/^(husky( install)?|patch-package)$/.test(String(script)));
  const copiesLocal = /\b(pnpm|yarn|bun)\b/.test(setup) && JSON.stringify(manifest ?? {}).includes('"file:');
  return copiesLocal || (runsOwnScript && /\b(npm|pnpm|yarn|bun)\b/.test(setup));
}

/**
 * Installed dependencies serve every tree with the same manifests. Anything else that setup makes may be built from
 * the source, and a check of one tree against another's build would prove nothing.
 */
export function servesOtherTrees(setup: string, outputs: readonly string[], folder: string): boolean {
  if (outputs.length === 0) return true;
  const steps = setup.split(/&&|[;|\n]+|\$\(|`/).filter((step) => step.trim() !== "");
  const isPlain = steps.every((step) => READS_NO_SOURCE.some((known) => known.test(step.trim())));
  return isPlain && outputs.every(isDependency) && !installReadsSource(setup, folder);
}
