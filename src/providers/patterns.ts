import { Script } from "node:vm";
import { type Span, spanOf } from "../kernel/leaks/secrets.ts";

const TIMEOUT_MS = 1_000;
const TIMEOUTS_BORNE = 3;

/** Throws if it is no regular expression. A leading `(?i)` ignores case. */
export function compilePattern(pattern: string): RegExp {
  const source = pattern.replace(/^\(\?i\)/, "");
  return new RegExp(source, `gm${source === pattern ? "" : "i"}${/\\[pP]\{/.test(source) ? "u" : ""}`);
}

let bounded: ((work: () => Span[]) => Span[]) | undefined;

/** Only a script's timeout can stop a regular expression that is running. */
function withTimeout(work: () => Span[]): Span[] {
  if (!bounded) {
    const [script, context] = [new Script("work()"), { work }];
    bounded = (next: () => Span[]): Span[] =>
      script.runInNewContext(Object.assign(context, { work: next }), { timeout: TIMEOUT_MS });
  }
  return bounded(work);
}

/** The owner's regular expressions. One that keeps running out of time is given up, so that none can hang a scan. */
export class Patterns {
  private readonly patterns: { regex: RegExp; rule: string; timeouts: number }[];

  constructor(sources: readonly string[] = []) {
    this.patterns = sources.map((source, i) => ({
      regex: compilePattern(source),
      rule: `pattern-${i + 1}`,
      timeouts: 0,
    }));
  }

  spans(text: string, onTooSlow?: (rule: string) => void): Span[] {
    return this.patterns.flatMap((pattern) => {
      const search = (): Span[] => Array.from(text.matchAll(pattern.regex), (match) => spanOf(match, pattern.rule));
      try {
        if (pattern.timeouts < TIMEOUTS_BORNE) return withTimeout(search).filter(({ start, end }) => end > start);
      } catch {
        pattern.timeouts++;
      }
      onTooSlow?.(pattern.rule);
      return [];
    });
  }
}
