import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "./environment.ts";
import { findProgram, namesIn, readJson, readText } from "./files.ts";
import { ownersVenv } from "./python-env.ts";

interface Manifest {
  scripts?: Record<string, string>;
  dependencies?: object;
  devDependencies?: object;
  workspaces?: object;
}

type Guess = readonly [file: string, command: string];

const NODE_INSTALLS: readonly Guess[] = [
  ["pnpm-lock.yaml", "pnpm install --frozen-lockfile"],
  [".yarnrc.yml", "yarn install --immutable"],
  ["yarn.lock", "yarn install --frozen-lockfile"],
  ["bun.lock", "bun install --frozen-lockfile"],
  ["bun.lockb", "bun install --frozen-lockfile"],
  ["package-lock.json", "npm ci"],
  ["npm-shrinkwrap.json", "npm ci"],
];

const PYTHON_LOCKS: readonly (readonly [file: string, tool: string, command: string])[] = [
  ["uv.lock", "uv", "uv sync --frozen"],
  ["poetry.lock", "poetry", "env -u VIRTUAL_ENV POETRY_VIRTUALENVS_IN_PROJECT=true poetry install"],
  ["Pipfile.lock", "pipenv", "env -u VIRTUAL_ENV PIPENV_VENV_IN_PROJECT=1 pipenv sync --dev"],
];

const OTHER_INSTALLS: readonly Guess[] = [
  ["go.sum", "go mod download"],
  ["Cargo.lock", "cargo fetch"],
  ["Gemfile.lock", "bundle install"],
  ["composer.lock", "composer install"],
];

const OTHER_TESTS: readonly Guess[] = [
  ["go.mod", "go test ./..."],
  ["Cargo.toml", "cargo test"],
  ["mvnw", "./mvnw test"],
  ["pom.xml", "mvn test"],
  ["gradlew", "./gradlew test"],
];

function firstOf(root: string, guesses: readonly Guess[]): string | undefined {
  return guesses.find(([file]) => existsSync(join(root, file)))?.[1];
}

function nodeSetup(root: string): string | undefined {
  const { dependencies, devDependencies, workspaces } = readJson<Manifest>(join(root, "package.json")) ?? {};
  const needsAny = Object.keys({ ...dependencies, ...devDependencies, ...workspaces }).length > 0;
  return firstOf(root, NODE_INSTALLS) ?? (needsAny ? "npm install --no-package-lock" : undefined);
}

/** The owner's own virtual environment needs no setup, since each worktree is given a layer over it. */
function pythonSetup(root: string, env: Env): string | undefined {
  const hasVenv = ownersVenv(root, env) !== undefined;
  const [, tool, command] = PYTHON_LOCKS.find(([file]) => existsSync(join(root, file))) ?? [];
  if (tool && (!hasVenv || findProgram(tool, env.PATH))) return command;
  const lists = namesIn(root).filter((name) => /^requirements([-_](dev|test))?\.txt$/.test(name));
  if (hasVenv || lists.length === 0) return undefined;
  return `python3 -m venv .venv && .venv/bin/pip install ${lists.map((name) => `-r ${name}`).join(" ")}`;
}

/** What prepares a fresh checkout of the project, by its lockfiles. */
export function guessSetup(root: string, env: Env): string | null {
  const steps = [nodeSetup(root), pythonSetup(root, env), firstOf(root, OTHER_INSTALLS)];
  return steps.filter(Boolean).join(" && ") || null;
}

function nodeCheck(root: string): string | undefined {
  const script = readJson<Manifest>(join(root, "package.json"))?.scripts?.test;
  if (typeof script !== "string" || script.includes("no test specified")) return undefined;
  const manager = firstOf(root, NODE_INSTALLS)?.split(" ")[0] ?? "npm";
  return manager === "bun" ? "bun run test" : `${manager} test`;
}

function pythonCheck(root: string): string | undefined {
  const settings = ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"];
  const names = ["", "tests", "test"].flatMap((folder) => namesIn(join(root, folder)));
  const usesPytest =
    names.some((name) => name === "pytest.ini" || name === "conftest.py") ||
    settings.some((file) => readText(join(root, file))?.includes("pytest"));
  if (usesPytest) return "python3 -m pytest";
  const folder = ["tests", "test", "."].find((folder) =>
    namesIn(join(root, folder)).some((name) => /^test.*\.py$/.test(name)),
  );
  return folder && `python3 -m unittest discover -s ${folder}`;
}

/** The command that runs the project's tests. It is only ever proposed; the owner approves it. */
export function guessCheck(root: string): string | undefined {
  const makeCheck = /^test\s*:/m.test(readText(join(root, "Makefile")) ?? "") ? "make test" : undefined;
  return nodeCheck(root) ?? pythonCheck(root) ?? firstOf(root, OTHER_TESTS) ?? makeCheck;
}
