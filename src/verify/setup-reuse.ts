import { basename } from "node:path";
import type { Git } from "../providers/git.ts";
import { digest } from "../store/rows.ts";

const MANIFEST =
  /^(package\.json|\.npmrc|\.yarnrc.*|pnpm-workspace\.yaml|npm-shrinkwrap\.json|.*[.-]lock(b|\.json|\.yaml)?|pyproject\.toml|setup\.(py|cfg)|requirements.*\.txt|Pipfile|go\.(mod|sum)|Cargo\.toml|Gemfile|composer\.json|pom\.xml|.*\.gradle(\.kts)?|Makefile|.*\.patch|\.gitmodules)$/;

const DEPENDENCY_FOLDER =
  /(^|\/)(node_modules|\.?venv|env|vendor|\.yarn|\.pnp\.[^/]+|\.husky|\.bundle|[^/]+\.egg-info)(\/|$)/;

export function isDependency(path: string): boolean {
  return DEPENDENCY_FOLDER.test(path);
}

/** A digest of the files in a tree that decide what setup installs: manifests, and any file that it names. */
export async function setupInputs(git: Git, tree: string, setup: string): Promise<string> {
  const named = setup.split(/[\s;&|<>"'=]+/).map((word) => word.replace(/^\.\//, ""));
  const entries = await git.list(["ls-tree", "-r", "-z", "--full-tree", tree]);
  return digest(
    entries.filter((entry) => {
      const path = entry.slice(entry.indexOf("\t") + 1);
      return entry.startsWith("160000") || MANIFEST.test(basename(path)) || named.includes(path);
    }),
  );
}

/**
 * Installed dependencies serve every tree with the same manifests. Anything else that setup makes may be built from
 * the source, and a check of one tree against another's build would prove nothing.
 */
export function servesOtherTrees(setup: string, outputs: readonly string[]): boolean {
  const installsOwnCopy = /\bpip\d? install\b(?![^&;]*\s(-e|--editable)\b)[^&;]*\s["']?\.(\s|\[|$)/.test(setup);
  return !installsOwnCopy && outputs.every(isDependency);
}
