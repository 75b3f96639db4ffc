import { matcher } from "../paths.ts";
import { asText } from "../text.ts";
import { Makefile } from "./makefile.ts";
import { parseManifest, scriptsOf } from "./package-json.ts";
import { commandsIn, expanded } from "./shell.ts";
import { folderOf, joined, nameOf, type Read, type Tree, wayTo } from "./tree.ts";

/** What a goal's checks run. */
export interface Reach {
  /** Existing scripts and Makefiles. */
  programs: Set<string>;
  /** Paths that do not exist, where a new file or folder would be run in place of the real thing. */
  shadows: Set<string>;
  /** The names of the commands. */
  tools: Set<string>;
  /** Files that a check asks for by name and that have yet to be written. */
  awaited: Set<string>;
}

const oneOf = (names: string): RegExp => new RegExp(`^(${names.replaceAll(" ", "|")})$`);

const KEYWORD = oneOf("if then else elif do while until ! \\{ time exec command eval");
const WRAPPER = oneOf(
  "env cross-env dotenv timeout nice nohup xargs xvfb-run npx bunx uvx c8 nyc uv poetry pipenv pdm hatch bundle time taskset perf valgrind",
);
const NAMES_NO_COMMAND = oneOf("--export-[\\w-]+ --input --output --command-name -n");
const SHELL = oneOf("sh bash dash zsh ksh");
const INTERPRETER = oneOf("node tsx ts-node deno bun python[\\d.]* coverage ruby perl php lua Rscript java");
const RUNNER = oneOf("pytest unittest jest vitest mocha ava tape? jasmine bats prove rspec playwright");
const PACKAGE_MANAGER = oneOf("npm pnpm yarn bun run-s run-p npm-run-all turbo lerna");
const NAMES_SETTING = oneOf("-r --require --import --loader --config --rcfile --project --env-file --test-reporter");
const EVERY_PACKAGE = oneOf("-w -ws -r -F --workspaces? --recursive --filter workspaces? turbo lerna");
const OF_CHECKS = /(^|\/)(\.?ci|scripts)\/|assert|check|common|helper|verify/;
const SHELL_FUNCTION = /^(function \w|[\w:-]+ ?\(\))/m;
const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];

/** Python looks in the working folder first, for its runners too. */
const PYTHON_RUNNERS = ["pytest", "_pytest", "pluggy", "unittest"];

const LONGEST_VALUE = 10_000;
const LONGEST_PATH = 4_096;
const DEEPEST = 50;

/** Where a command stands: the folder that it runs in, and then others that its paths may be relative to. */
type Place = readonly [cwd: string, ...others: string[]];

const isFlag = (word: string): boolean => word.startsWith("-");

function valuesOf(args: readonly string[], flag: RegExp): string[] {
  return args.filter((_, at) => flag.test(args[at - 1] ?? ""));
}

/** Whole commands that a tool is given as one word each, as those that it is to time. */
function inlineCommands(tool: string, args: readonly string[]): string[] {
  if (tool !== "hyperfine") return valuesOf(args, /^--command$/);
  return args.filter((word, at) => !isFlag(word) && !NAMES_NO_COMMAND.test(args[at - 1] ?? ""));
}

/** Globs for the files that `find` or `ls` prints. Nothing for another command. */
function listedBy([tool, ...args]: readonly string[]): string[] | undefined {
  if (tool === "ls") return args.filter((word) => !isFlag(word));
  if (tool !== "find") return undefined;
  const folders = args.slice(0, args.some(isFlag) ? args.findIndex(isFlag) : undefined);
  const names = valuesOf(args, /^-i?name$/);
  return folders.flatMap((folder) => (names.length > 0 ? names : ["*"]).map((name) => `${folder}/**/${name}`));
}

class Walk {
  readonly reach: Reach = { programs: new Set(), shadows: new Set(), tools: new Set(), awaited: new Set() };
  private readonly seen = new Set<string>();
  private readonly tree: Tree;
  private readonly read: Read;
  private depth = 0;

  constructor(tree: Tree, read: Read) {
    this.tree = tree;
    this.read = read;
  }

  script(text: string, start: Place): void {
    const key = `${start.join("\0")}\0${text}`;
    if (this.seen.has(key) || this.depth > DEEPEST) return;
    this.seen.add(key);
    this.depth++;
    let place = start;
    const variables = new Map<string, string>();
    let listed: string[] = [];
    for (const raw of commandsIn(text)) {
      // Alone in a word, a variable may hold a command with its arguments, or a list of files.
      const words = raw.flatMap((word) =>
        /^\$\S+$/.test(word) ? expanded(word, variables).split(" ") : [expanded(word, variables)],
      );
      for (const [, name = "", value = ""] of words.map((word) => /^(\w+)=(.*)/.exec(word) ?? [])) {
        variables.set(name, value.slice(0, LONGEST_VALUE));
      }
      listed = listedBy(words) ?? listed;
      const [filler, name] = [words.findIndex((word) => /^(xargs|-exec)$/.test(word)), words.indexOf("read")];
      if (name >= 0 && words[0] === "while") variables.set(words.at(-1) ?? "", listed.join(" "));
      if (filler >= 0) this.each(words.slice(filler + 1), listed, place);
      if (words[0] === "for") variables.set(words[1] ?? "", words.slice(3).join(" ").slice(0, LONGEST_VALUE));
      // A `cd` may be in a subshell or a branch, so the folders before it stay possible.
      else if (words[0] === "cd") place = [this.folder(words[1], place), ...new Set(place)];
      else this.command(words, place);
    }
    this.depth--;
  }

  private command(words: readonly string[], place: Place): void {
    const at = words.findIndex((word) => !KEYWORD.test(word) && !/^\w+=/.test(word));
    if (at < 0) return;
    const [head = "", ...rest] = words.slice(at);
    const args = rest.flatMap((word) => /^(--[\w-]+)=(.*)/.exec(word)?.slice(1) ?? [word]);
    const tool = nameOf(head);
    this.reach.tools.add(tool);
    if (head.includes("/") || head.startsWith("$")) this.run(head, place);
    for (const inline of inlineCommands(tool, args)) this.script(inline, place);
    if (words[at - 1] === "time" && isFlag(head)) this.wrapped(rest, place);
    else if (WRAPPER.test(tool) || (PACKAGE_MANAGER.test(tool) && /^(exec|dlx|x)$/.test(args[0] ?? ""))) {
      this.wrapped(rest, place);
    } else if (head === "." || head === "source") this.sourced(args[0] ?? "", place);
    else if (SHELL.test(tool)) this.shell(args, place);
    else if (/^g?make$/.test(tool)) this.make(args, place);
    else if (tool === "go" && args[0] === "run") this.run(args[1] ?? "", place);
    else if (/^g?awk$/.test(tool)) for (const file of valuesOf(args, /^-f$/)) this.run(file, place);
    else {
      if (PACKAGE_MANAGER.test(tool) || args[0] === "--run") this.packageScripts(tool, args, place);
      if (INTERPRETER.test(tool) || RUNNER.test(tool)) this.interpreter(tool, args, place);
      else for (const file of valuesOf(args, /^--config$/)) this.run(file, place);
    }
  }

  /** A command that `xargs` or `find` runs on each file that was listed. */
  private each(words: readonly string[], listed: readonly string[], place: Place): void {
    const command = words.filter((word) => !/^(-I)?\{\}$|^\\?;$|^\+$/.test(word));
    for (const glob of listed) this.wrapped([...command, glob], place);
  }

  /** A wrapper's own flags are not known, so the command starts at the first word that looks like one. */
  private wrapped(args: readonly string[], place: Place): void {
    const isKnown = (word: string): boolean =>
      [SHELL, INTERPRETER, RUNNER, PACKAGE_MANAGER, /^make$|^\.\//].some((kind) => kind.test(word));
    const isOwn = (word: string): boolean => /^(-|\d|\w+=|(run|exec|dlx|x)$)/.test(word);
    const at = args.some(isKnown) ? args.findIndex(isKnown) : args.findIndex((word) => !isOwn(word));
    if (at < 0 || this.depth > DEEPEST) return;
    this.depth++;
    this.command(args.slice(at), place);
    this.depth--;
  }

  private shell(args: readonly string[], place: Place): void {
    const [inline] = valuesOf(args, /^-\w*c$/);
    const file = args.find((word, at) => !isFlag(word) && !/^-\w*o$/.test(args[at - 1] ?? ""));
    if (inline) this.script(inline, place);
    else if (file && args[0] !== "-n") this.run(file, place, true);
  }

  /** A library of functions is code that a script loads, unless its name shows it to be part of the checks. */
  private sourced(word: string, place: Place): void {
    const isLibrary = (path: string): boolean =>
      !OF_CHECKS.test(path) && SHELL_FUNCTION.test(this.read(this.tree.entries.get(path)));
    if (!this.files(word, place).some(isLibrary)) this.run(word, place, true);
  }

  private interpreter(tool: string, args: readonly string[], place: Place): void {
    const [cwd] = place;
    if (/^(python|pytest|coverage)/.test(tool)) for (const name of PYTHON_RUNNERS) this.shadow(cwd, name, `${name}.py`);
    const settings = valuesOf(args, NAMES_SETTING).concat(RUNNER.test(tool) ? valuesOf(args, /^-c$/) : []);
    const operands = args.filter((word) => !isFlag(word) && !settings.includes(word));
    if (RUNNER.test(tool) || args.includes("--test")) {
      const measured = valuesOf(args, /^--(cov|coverage\..*|collectCoverageFrom|findRelatedTests|doctest-modules)$/);
      for (const file of [...settings, ...operands])
        if (!measured.includes(file)) this.run(file.split("::")[0] ?? "", place);
      return;
    }
    // What follows the program is its input.
    const names = (word: string): string[] => (tool === "node" ? [word, `${word}.js`, `${word}/index.js`] : [word]);
    const isProgram = (word: string): boolean =>
      !isFlag(word) &&
      !settings.includes(word) &&
      (/\.\w+$/.test(word) || names(word).some((name) => this.files(name, place).length > 0));
    const at = args.findIndex((word) => /^(-[mcep]|--eval|--print|--check)$/.test(word) || isProgram(word));
    for (const file of settings) if (at < 0 || args.indexOf(file) < at) this.run(file, place);
    const [word = "", module = ""] = at < 0 ? [] : args.slice(at);
    if (word === "-m") {
      const path = module.replaceAll(".", "/");
      for (const file of [`${path}.py`, `${path}/__main__.py`]) this.run(file, [...place, joined(cwd, "src")]);
      if (/^(mypy|ruff|flake8|pylint|black|coverage|tox|nox|doctest)$/.test(module))
        this.shadow(cwd, module, `${module}.py`);
      if (RUNNER.test(module) || module === "coverage") this.command(args.slice(at + 1), place);
    } else if (word && !isFlag(word)) {
      this.run(names(word).find((name) => this.files(name, place).length > 0) ?? word, place);
    }
  }

  private packageScripts(tool: string, args: readonly string[], place: Place): void {
    const folder = this.folder(valuesOf(args, /^(--prefix|--cwd|--dir|-C)$/)[0], place);
    const manifests = [tool, ...args].some((word) => EVERY_PACKAGE.test(word))
      ? [...this.tree.entries.keys()].filter((path) => nameOf(path) === "package.json")
      : [joined(folder, "package.json")];
    const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
    const names = own.filter((word) => !isFlag(word)).map((word) => (word === "t" ? "test" : word));
    const isWanted = (script: string): boolean =>
      names.some((name) =>
        name.endsWith("*")
          ? script.startsWith(name.split("*")[0] ?? "")
          : [name, `pre${name}`, `post${name}`].includes(script),
      );
    for (const path of manifests) {
      const scripts = Object.entries(scriptsOf(parseManifest(this.read(this.tree.entries.get(path)))));
      const wanted = scripts.filter(([name]) => isWanted(name));
      for (const [, text] of wanted) this.script(asText(text), [folderOf(path)]);
      // Yarn and pnpm run a dependency's command where no script has the name.
      if (wanted.length === 0 && names[0]) this.reach.tools.add(names[0]);
    }
    for (const word of args) this.reach.awaited.add(joined(folder, word));
  }

  private make(args: readonly string[], place: Place): void {
    const here: Place = [this.folder(valuesOf(args, /^(-C|--directory)$/)[0], place)];
    const named = valuesOf(args, /^(-f|--file|--makefile)$/);
    const usual = MAKEFILES.findIndex((name) => this.files(name, here).length > 0);
    if (named.length === 0 && usual >= 0) this.shadow(here[0], ...MAKEFILES.slice(0, usual));
    const [makefile, included] = [new Makefile(), new Set<string>()];
    const include = (name: string): void => {
      this.shadow(here[0], name);
      for (const path of this.run(name, here).filter((path) => !included.has(path))) {
        included.add(path);
        makefile.add(this.read(this.tree.entries.get(path)), include);
      }
    };
    if (named.length > 0) for (const name of named.filter((name) => this.files(name, here).length > 0)) include(name);
    else if (usual >= 0) include(MAKEFILES[usual] ?? "");
    const values = valuesOf(args, /^(-[Cf]|--(directory|file|makefile))$/);
    const { recipes, skippable } = makefile.plan(
      args.filter((word) => !/^[-\d]|=/.test(word) && !values.includes(word)),
    );
    this.shadow(here[0], ...skippable);
    for (const recipe of recipes) this.script(recipe, here);
  }

  /** Notes the files that a word names as programs, reads on in those that are shell scripts, and returns them. */
  private run(word: string, place: Place, isShell = false): string[] {
    const files = this.files(word, place);
    if (files.length === 0) this.reach.awaited.add(joined(place[0], word));
    return files.map((file) => {
      const way = wayTo(file, this.tree, this.read);
      for (const path of way) this.reach.programs.add(path);
      const end = way.at(-1) ?? file;
      const text = isShell || !/\.(?!(ba)?sh$)\w+$/.test(nameOf(end)) ? this.read(this.tree.entries.get(end)) : "";
      if (isShell || /\.(ba)?sh$/.test(end) || /^#!.*\b(ba|da|z)?sh\b/.test(text))
        this.script(text, [place[0], folderOf(file), ""]);
      return end;
    });
  }

  /** A variable at the start of a path is taken to be one of the folders at hand. */
  private paths(word: string, place: Place): string[] {
    const relative = word.replace(/^\$(\w+|\{[^}]*\}|\([^)]*\))(\/|$)/, "");
    return word.startsWith("/") ? [] : place.map((folder) => joined(folder, relative));
  }

  private files(word: string, place: Place): string[] {
    const { tree, read } = this;
    return this.paths(word, place).flatMap((path) => {
      if (path.length > LONGEST_PATH) return [];
      if (!path.includes("*")) return tree.entries.has(wayTo(path, tree, read).at(-1) ?? "") ? [path] : [];
      return [...tree.entries.keys()].filter(matcher([path]));
    });
  }

  private folder(word: string | undefined, place: Place): string {
    const nearest = word?.startsWith("$") ? ([place[1] ?? "", ...place] as const) : place;
    return this.paths(word ?? ".", nearest).find((path) => this.tree.folders.has(path)) ?? place[0];
  }

  private shadow(folder: string, ...names: string[]): void {
    for (const path of names.map((name) => joined(folder, name))) {
      if (!this.tree.entries.has(path) && !this.tree.folders.has(path)) this.reach.shadows.add(path);
    }
  }
}

/** Follows checks through shell scripts, package scripts and Makefiles. What a program reads or loads is left out. */
export function reachOf(checks: readonly string[], tree: Tree, read: Read): Reach {
  const walk = new Walk(tree, read);
  for (const check of checks) walk.script(check, [""]);
  return walk.reach;
}
