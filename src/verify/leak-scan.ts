import { homePaths } from "../kernel/leaks/home-paths.ts";
import type { Sighting } from "../kernel/leaks/leak.ts";
import { knownSecrets, type Span, secretValues, valueSpans } from "../kernel/leaks/secrets.ts";
import { matcher } from "../kernel/paths.ts";
import type { Env } from "../providers/environment.ts";
import { Patterns } from "../providers/patterns.ts";
import { TextWindows, type Window } from "../providers/text-windows.ts";
import { digest } from "../store/rows.ts";
import type { Store } from "../store/store.ts";

export interface LeakSettings {
  "leaks.patterns"?: string[];
  "leaks.allow_paths"?: string[];
  "leaks.allow_patterns"?: string[];
}

type Secretlint = (text: string, file: string) => Span[];

/** A shorter value of the environment is masked, but may well stand in a file by chance. */
const SHORTEST_VALUE = 16;
const FINDINGS_PER_RULE = 1_000;

/** One search of many files, for `pawl check` and for a turn alike. Only the owner's settings can narrow it. */
export class LeakScan {
  readonly found: Sighting[] = [];
  /** Why each of these files was not searched, or not in full. */
  readonly skipped = new Map<string, string>();
  readonly isAllowed: (file: string) => boolean;
  private readonly secretlint: Secretlint;
  private readonly patterns: Patterns;
  private readonly allowed: Patterns;
  private readonly values: string[];
  private readonly home: string | undefined;

  private constructor(secretlint: Secretlint, settings: LeakSettings, env: Env) {
    const paths = settings["leaks.allow_paths"] ?? [];
    this.isAllowed = paths.length > 0 ? matcher(paths) : (): boolean => false;
    this.secretlint = secretlint;
    this.patterns = new Patterns(settings["leaks.patterns"]);
    this.allowed = new Patterns(settings["leaks.allow_patterns"]);
    this.values = secretValues(env).filter(({ length }) => length >= SHORTEST_VALUE);
    this.home = env.HOME;
  }

  static async start({ store, env }: { store: Store; env: Env }): Promise<LeakScan> {
    const { secretlintSpans } = await import("../providers/secretlint.ts");
    return new LeakScan(secretlintSpans, await store.read((reader) => reader.settings()), env);
  }

  /** Takes one file's bytes. */
  open(file: string): TextWindows {
    const counts = new Map<string, number>();
    const skip = (reason: string): unknown => this.skipped.set(file, reason);
    return new TextWindows(skip, ({ text, from, to, lineAt }: Window): void => {
      for (const { start, end, rule } of this.spans(text, file)) {
        if (start < from || start >= to) continue;
        const count = (counts.get(rule) ?? 0) + 1;
        counts.set(rule, count);
        if (count > FINDINGS_PER_RULE) {
          skip(`only the first ${FINDINGS_PER_RULE} findings of a rule are listed`);
          continue;
        }
        const [before, after] = [text.slice(Math.max(0, start - 80), start), text.slice(end, end + 80)];
        this.found.push({
          ...{ file, line: lineAt(start), rule },
          // A key is the same key however it is indented or quoted.
          text: digest(text.slice(start, end).replace(/(?<!\\)\\+[rn]|[\s"',+>#*]/g, "")),
          context: digest(before.split("\n").at(-1)?.trim(), after.split("\n")[0]?.trim()),
        });
      }
    });
  }

  /** In order. Where several rules know one secret, the first names it. */
  private spans(text: string, file: string): Span[] {
    const tooSlow = (rule: string): unknown => this.skipped.set(file, `${rule} of leaks.patterns is too slow`);
    const spans = [
      ...this.secretlint(text, file),
      ...knownSecrets(text).filter(({ sure }) => sure),
      ...valueSpans(text, this.values),
      ...homePaths(text, this.home),
      ...this.patterns.spans(text, tooSlow),
    ].sort((a, b) => a.start - b.start);
    const allowed = new Uint8Array(spans.length > 0 ? text.length : 0);
    for (const { start, end } of spans.length > 0 ? this.allowed.spans(text) : []) allowed.fill(1, start, end);
    let reached = 0;
    return spans.filter(({ start, end }) => {
      if (end <= reached || allowed.subarray(start, end).includes(1)) return false;
      const isNew = start >= reached;
      reached = end;
      return isNew;
    });
  }
}
