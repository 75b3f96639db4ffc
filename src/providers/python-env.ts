import { copyFileSync, existsSync, lstatSync, mkdirSync, readlinkSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { isWithin } from "../kernel/paths.ts";
import type { Env } from "./environment.ts";
import { namesIn, readText } from "./files.ts";

const VENV_NAMES = [".venv", "venv", "env"];
const PYTHON_MARKS = ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt"];

function isVenv(folder: string): boolean {
  return existsSync(join(folder, "pyvenv.cfg"));
}

/** Matches a path, but not the start of a neighbour's longer name. */
function wholePath(path: string): RegExp {
  return new RegExp(`${path.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}(?![\\p{L}\\p{N}_.-])`, "gu");
}

/** The owner's virtual environment for a project: one inside it, or else the active one. */
export function ownersVenv(project: string, env: Env): { source: string; name: string } | undefined {
  const name = VENV_NAMES.find((name) => isVenv(join(project, name)));
  if (name) return { source: join(project, name), name };
  const isPython = PYTHON_MARKS.some((mark) => existsSync(join(project, mark)));
  return isPython && env.VIRTUAL_ENV && isVenv(env.VIRTUAL_ENV)
    ? { source: env.VIRTUAL_ENV, name: ".venv" }
    : undefined;
}

/**
 * Gives a worktree a virtual environment that sees the packages of the owner's and cannot change them.
 * Editable installs are pointed at the worktree; otherwise checks would import the owner's checkout, not the work.
 */
export function layerVenv(project: string, worktree: string, env: Env): void {
  const venv = ownersVenv(project, env);
  if (!venv || existsSync(join(worktree, venv.name))) return;
  const { source } = venv;
  const target = join(worktree, venv.name);
  const retarget = (text: string): string =>
    text
      // A first line cannot name a path with a space in it, and the layer is always first on PATH.
      .replace(/^#!.*\/(python[\d.]*)$/m, "#!/usr/bin/env $1")
      .split(wholePath(source))
      .map((part) => part.replace(wholePath(project), () => worktree))
      .join(target);
  const copy = (path: string): void => {
    const [from, to] = [join(source, path), join(target, path)];
    const stat = lstatSync(from);
    if (stat.isSymbolicLink()) symlinkSync(readlinkSync(from), to);
    if (!stat.isFile()) return;
    const text = stat.size < 1_000_000 ? readText(from) : undefined;
    if (text !== undefined && !text.includes("\0")) writeFileSync(to, retarget(text), { mode: stat.mode });
    else copyFileSync(from, to);
  };

  mkdirSync(join(target, "bin"), { recursive: true });
  copyFileSync(join(source, "pyvenv.cfg"), join(target, "pyvenv.cfg"));
  for (const name of namesIn(join(source, "bin"))) copy(join("bin", name));
  for (const version of namesIn(join(source, "lib"))) {
    const packages = join("lib", version, "site-packages");
    mkdirSync(join(target, packages), { recursive: true });
    // Python reads these files by name, and the others may import from the folder that this one adds.
    writeFileSync(join(target, packages, "00-pawl.pth"), `${join(source, packages)}\n`);
    for (const name of namesIn(join(source, packages))) {
      if (/\.(pth|egg-link)$|^_+editable.*\.py$/.test(name)) copy(join(packages, name));
    }
  }
}

/** Activates a worktree's virtual environment, and turns Python's search path from the project to the worktree. */
export function pythonEnv(project: string, worktree: string, env: Env): Env {
  const moved = (entry: string): string => (isWithin(entry, project) ? worktree + entry.slice(project.length) : entry);
  const paths = env.PYTHONPATH ? { PYTHONPATH: env.PYTHONPATH.split(delimiter).map(moved).join(delimiter) } : {};
  const venv = VENV_NAMES.map((name) => join(worktree, name)).find(isVenv);
  const active = venv ? { VIRTUAL_ENV: venv, PATH: `${join(venv, "bin")}${delimiter}${env.PATH ?? ""}` } : {};
  return { ...env, ...paths, ...active };
}
