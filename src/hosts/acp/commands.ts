import { resolve } from "node:path";
import { SIZE } from "../../kernel/limits.ts";
import { mayEdit } from "../../kernel/turn.ts";
import { partsOf } from "../command-parts.ts";
import type { HostJob } from "../host.ts";
import { mayChange, mayRead, type Places } from "./places.ts";

export type Allowance = Places & Pick<HostJob, "role" | "commands" | "web">;

const PRINTS = /^(echo|pwd|true)$/;
const READS = /^(cat|ls|head|tail|wc|grep|diff|git (status|diff|log|show|blame|ls-files|rev-parse))$/;
const CHANGES = /^(rm|mv|mkdir|rmdir|touch|git (rm|mv))$/;

const NAMES_OUTSIDE = /(^|[\s"'=])[/~$]|\.\./;

/** A word with nothing in it that a shell would run or expand, but for a glob. */
const WORD = /(?:[^\s;&|<>(){}$`\\"'#!]|'[^']*'|"(?:[^"$`\\]|\\[^"$`\\\n])*")+/;

/** A redirection that writes no file, a separator, or a word. */
const TOKEN = new RegExp(
  String.raw`[ \t]*(?:(?:2>&1|[12]?> ?/dev/null)(?=[\s;&|]|$)|(&&|\|\||[;|\n])|(${WORD.source}))`,
  "gy",
);

/** Each simple command as its words, still in their quotes. Undefined for any other shell syntax. */
function simpleCommands(command: string): string[][] | undefined {
  const parts: string[][] = [[]];
  let length = 0;
  for (const [token, separator, word] of command.matchAll(TOKEN)) {
    length += token.length;
    if (separator) parts.push([]);
    else if (word) parts.at(-1)?.push(word);
  }
  return length === command.length ? parts.filter((words) => words.length > 0) : undefined;
}

function unquoted(word: string): string {
  return word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2");
}

/** Any argument may be a path. One inside an option cannot be told, nor where a glob leads if it may match a folder. */
function staysIn(word: string, isAllowed: (path: string) => boolean): boolean {
  const text = unquoted(word);
  if (text.startsWith("-")) return !/[/~]|^-[^=]*\.\.|=\.\.|^--ou/.test(text);
  const isGlob = /[*?[]/.test(word.replace(/'[^']*'|"[^"]*"/g, ""));
  return !(isGlob && /[*?[].*\/|(^|\/)\.[^/]*$/.test(text)) && isAllowed(text);
}

function isHarmless(job: Allowance, words: string[], cwd: string): boolean {
  const length = words[0] === "git" ? 2 : 1;
  const [name, rest] = [words.slice(0, length).join(" "), words.slice(length)];
  if (READS.test(name)) return rest.every((word) => staysIn(word, (path) => mayRead(job, path, cwd)));
  if (!CHANGES.test(name)) return PRINTS.test(name);
  return mayEdit(job.role) && rest.every((word) => staysIn(word, (path) => mayChange(job, path, cwd)));
}

export function isInContract({ commands }: Allowance, command: string): boolean {
  return commands.some((allowed) => allowed.trim() === command);
}

/**
 * The contract's commands, word for word or with more arguments, and what only reads or tidies the worktree.
 * `folders` are those that the agent says it runs in or reaches.
 */
export function mayRun(job: Allowance, command: string, folders: readonly string[]): boolean {
  // A folder that is outside, and that the command cannot have named, is where it would run.
  if (!NAMES_OUTSIDE.test(command) && !folders.every((folder) => mayRead(job, folder))) return false;
  if (isInContract(job, command)) return true;
  const parts = command.length <= SIZE.command ? simpleCommands(command) : undefined;
  if (!parts?.length) return false;
  const prefixes = job.commands.flatMap(partsOf).flatMap((part) => simpleCommands(part) ?? []);
  const isAgreed = (words: string[]): boolean =>
    prefixes.some((prefix) => prefix.every((word, i) => unquoted(word) === unquoted(words[i] ?? "\0")));
  // A `cd` may fail, so the rest has to be harmless with it and without.
  const starts = [job.worktree, ...folders.map((folder) => resolve(job.worktree, folder))];
  const targets = parts.flatMap(([name, ...rest]) => (name === "cd" ? unquoted(rest.join(" ")) : []));
  const cwds = [...starts, ...targets.flatMap((target) => starts.map((start) => resolve(start, target)))];
  const isPlainMove = ([, target = "-", ...more]: string[]): boolean =>
    more.length === 0 && !/^[-~]|[*?[]/.test(unquoted(target));
  const isInside = targets.length <= 1 && cwds.every((cwd) => mayRead(job, cwd));
  return parts.every(
    (words) =>
      isAgreed(words) ||
      (isInside && (words[0] === "cd" ? isPlainMove(words) : cwds.every((cwd) => isHarmless(job, words, cwd)))),
  );
}
