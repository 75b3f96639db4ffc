import { anyOf, TEST_PACKAGE } from "./names.ts";
import { withApprovedScripts } from "./package-json.ts";
import { type Guard, iniParts, lineParts, type Part, tomlParts, withGuardedParts, xmlParts } from "./parts.ts";
import { nameOf } from "./tree.ts";

/** The candidate's text with the approved settings. Nothing when only the whole approved file will do. */
type Splice = (
  approved: string,
  candidate: string,
  tools: ReadonlySet<string>,
  isNewPackage: boolean,
) => string | undefined;

const fixedIf = (isFixed: boolean): Part["guard"] => (isFixed ? "fixed" : null);

function byParts(partsOf: (text: string) => Part[], canAppend = true): Splice {
  return (approved, candidate, _tools, isNewPackage) => {
    if (isNewPackage) return candidate;
    const parts = partsOf(candidate);
    const result = withGuardedParts(partsOf(approved), parts, canAppend);
    return result === parts.map(({ text }) => text).join("") ? candidate : result;
  };
}

const PYTHON_SETTING = anyOf(
  /^tool\.(pytest|tox|coverage|ruff|mypy|pyright|pylint|black|poe|taskipy)\b|^tool\.(pdm|rye|hatch\.envs\.[^.]+)\.scripts\b/,
  /\.(pytest11|(sources|scripts)\.pytest)\b/,
);

/** An inline table can hold a whole section in one statement. */
const pyproject: Guard = (key, text) =>
  fixedIf(PYTHON_SETTING.test(key) || /^tool$/.test(key) || /\bpytest11\b|^pytest\b.*\b(path|git|url) ?=/.test(text));

const setupCfg: Guard = (key) =>
  fixedIf(/^(tool:pytest|pytest|coverage|aliases|tox|testenv|flake8|mypy|pycodestyle)\b|\.pytest11$/.test(key));

const toxIni: Guard = (key) => fixedIf(!/^testenv[^.]*(\.deps)?$/.test(key));

const CARGO_SETTING = anyOf(
  /^(test|profile|lints|workspace\.lints)\b|^workspace\.(exclude|default-members)$/,
  /^(lib|bin)\.(test|doctest|harness)$|^package\.autotests$/,
);

const cargo: Guard = (key, text) => {
  if (key === "workspace.members" || key === "features.default") return "growing";
  const isInline = /^(lib|bin|package|workspace)$/.test(key) && text.includes("=");
  const isFake =
    TEST_PACKAGE.test(key) && (/^(patch|replace)\b|\.(path|git)$/.test(key) || /\b(path|git) ?=/.test(text));
  return fixedIf(CARGO_SETTING.test(key) || isInline || isFake);
};

const POM_SECTIONS = /^project(\.(properties|dependencies|modules|parent))?$/;

const pom: Guard = (key, text) => {
  if (key === "project.modules.module") return "growing";
  // Without its engine, Surefire finds no tests and passes.
  if (key === "project.dependencies.dependency") return fixedIf(TEST_PACKAGE.test(text));
  const isSwitch = /^project\.properties\..*(skip|test|surefire|failsafe|groups|argLine|ignore)/i.test(key);
  return fixedIf(isSwitch || /^project\.(build|profiles|packaging|parent\.(artifactId|relativePath))$/.test(key));
};

const GRADLE_DEPENDENCY =
  /^\s*\w*(?:[iI]mplementation|[aA]pi|Only|[pP]rocessor|kapt)[ (]+(?:(?:platform|project)\()?(?:["'][\w.:${}+@-]+["']|libs\.[\w.]+)\)*\s*$/;

/** A build script is a program, so all of it is guarded but for lines that only name a dependency or a version. */
const gradle: Splice = (approved, candidate, _tools, isNewPackage) => {
  const [was, is] = [approved.split("\n"), candidate.split("\n")];
  const isDependency = (line: string): boolean => GRADLE_DEPENDENCY.test(line) && !TEST_PACKAGE.test(line);
  const guarded = (lines: string[]): string =>
    lines.filter((line) => !isDependency(line) && !/^\s*(version ?= ?["'][\w.-]+["']\s*)?$/.test(line)).join("\n");
  if (isNewPackage || guarded(was) === guarded(is)) return candidate;
  const known = new Set(was);
  const added = is.filter((line) => isDependency(line) && !known.has(line));
  return added.length > 0 && approved !== "" ? `${approved}\ndependencies {\n${added.join("\n")}\n}\n` : undefined;
};

const gradleSettings = byParts((text) =>
  lineParts(text, (line) =>
    /^include[ (][\w"':,() -]+$/.test(line.trimEnd()) ? "growing" : fixedIf(line.trim() !== ""),
  ),
);

const MANIFESTS = new Map<string, Splice>([
  ["package.json", withApprovedScripts],
  ["pyproject.toml", byParts((text) => tomlParts(text, pyproject))],
  ["setup.cfg", byParts((text) => iniParts(text, setupCfg))],
  ["tox.ini", byParts((text) => iniParts(text, toxIni))],
  ["Cargo.toml", byParts((text) => tomlParts(text, cargo))],
  [
    "go.mod",
    byParts(
      (text) =>
        lineParts(text, (line) => fixedIf(/^ignore\b/.test(line) || (line.includes("=>") && TEST_PACKAGE.test(line)))),
      false,
    ),
  ],
  ["pom.xml", byParts((text) => xmlParts(text, POM_SECTIONS, pom), false)],
  ["build.gradle", gradle],
  ["build.gradle.kts", gradle],
  ["settings.gradle", gradleSettings],
  ["settings.gradle.kts", gradleSettings],
  [
    "gradle.properties",
    byParts((text) => lineParts(text, (line) => fixedIf(/^[^=#]*(test|skip|org\.gradle)/i.test(line)))),
  ],
]);

/** A manifest is protected by section, so that a dependency or a version needs nobody. */
export function spliceFor(path: string): Splice | undefined {
  return MANIFESTS.get(nameOf(path));
}
