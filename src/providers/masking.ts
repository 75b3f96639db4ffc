import { stripVTControlCharacters } from "node:util";
import { type Exemption, forPrograms, type Trail } from "../kernel/leaks/exemptions.ts";
import { knownSecrets, type Span, secretSpans, secretValues, valueSpans, withMasks } from "../kernel/leaks/secrets.ts";
import type { Env } from "./environment.ts";
import type { Patterns } from "./patterns.ts";

export type Finder = (text: string) => Span[];

const sureSecrets: Finder = (text) => knownSecrets(text).filter(({ sure }) => sure);

let ownersPatterns: Patterns | undefined;
let secretlint: Finder | undefined;

/** From now on this process masks these too. Logs and terminals are written far from the store that holds them. */
export function maskAlso(patterns: Patterns): void {
  ownersPatterns = patterns;
}

function finder(env: Env): Finder {
  const values = secretValues(env);
  return (text) => [
    ...secretSpans(text),
    ...valueSpans(text, values),
    ...(ownersPatterns?.spans(text) ?? []),
    ...(secretlint?.(text) ?? []),
  ];
}

export async function fullFinder(env: Env): Promise<Finder> {
  secretlint ??= (await import("./secretlint.ts")).secretlintSpans;
  return finder(env);
}

export function maskedText(text: string, find: Finder): string {
  // A colour may start in the middle of a secret, as it does in grep's output.
  const bare = text.includes("\u001b") ? stripVTControlCharacters(text) : text;
  const spans = find(bare);
  return spans.length === 0 ? text : withMasks(bare, spans);
}

function maskedDeep<T>(value: T, find: Finder, exempt: Exemption, trail: Trail = []): T {
  if (typeof value === "string") {
    const spared = exempt(value, trail);
    return spared === "all" ? value : (maskedText(value, spared === "guesses" ? sureSecrets : find) as T);
  }
  if (Array.isArray(value)) return value.map((item, at) => maskedDeep(item, find, exempt, [...trail, at])) as T;
  if (!value || Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, maskedDeep(item, find, exempt, [...trail, key])]),
  ) as T;
}

/** A copy of a text, or of any JSON value, with the secrets in its strings masked. */
export async function masked<T>(value: T, env: Env, exempt: Exemption = forPrograms): Promise<T> {
  return maskedDeep(value, await fullFinder(env), exempt);
}

/** The same for what every command prints, which cannot wait for secretlint and so uses it only if it is loaded. */
export function quicklyMasked<T>(value: T, env: Env, exempt: Exemption = forPrograms): T {
  const find = finder(env);
  // A patch may be applied, so a guess must not alter it.
  return maskedDeep(value, (text) => (text.startsWith("diff --git ") ? sureSecrets(text) : find(text)), exempt);
}

/** Masks lines as one text, so that a key which takes several is found, and leaves each in its place. */
export function maskedLines(lines: readonly string[], find: Finder): string[] {
  const text = lines.join("\n");
  const byLine = find(text).flatMap(({ start, end, ...span }) =>
    Array.from(text.slice(start, end).matchAll(/[^\n]+/g), ({ 0: part, index }) => ({
      ...span,
      start: start + index,
      end: start + index + part.length,
    })),
  );
  return byLine.length === 0 ? [...lines] : withMasks(text, byLine).split("\n");
}
