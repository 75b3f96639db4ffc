import { parseDuration } from "../../kernel/duration.ts";
import type { Trial } from "./trial.ts";

/** A condition on the measured value. It is not looked at before `reads` reads have measured, and `ms` have passed. */
export type Kill = { text: string; reads: number; ms: number } & (
  | { kind: "below" | "above"; bound: number }
  | { kind: "flat" }
);

const FORM = /^(?:(below|above) (-?(?:\d*\.)?\d+)(?: after (.+))?|flat for (.+))$/;

function spanOf(text: string | undefined): Pick<Kill, "reads" | "ms"> | undefined {
  if (text === undefined) return { reads: 1, ms: 0 };
  const [reads, ms] = [Number(/^(\d+) reads?$/.exec(text)?.[1]), parseDuration(text)];
  return reads > 0 ? { reads, ms: 0 } : ms ? { reads: 1, ms } : undefined;
}

/** Reads `below 10`, `above 0.5 after 3 reads`, `below 10 after 2d` or `flat for 5 reads`. */
export function parseKill(given: string): Kill | undefined {
  const text = given.trim().replace(/\s+/g, " ").toLowerCase();
  const [whole, side, bound, after, flatFor] = FORM.exec(text) ?? [];
  const span = whole === undefined ? undefined : spanOf(after ?? flatFor);
  if (!span || !Number.isFinite(Number(bound ?? 0))) return undefined;
  return side
    ? { text, ...span, kind: side as "below" | "above", bound: Number(bound) }
    : { text, ...span, kind: "flat" };
}

/** Only a read that measured can meet one, and at its own time: an outage is no evidence. */
export function isMet(kill: Kill, { value, best, measured, startedAt }: Trial, at: number): boolean {
  if (value === null || best === null) return false;
  if (kill.kind === "flat") return measured - best.measured >= kill.reads && at - best.at >= kill.ms;
  const isPast = kill.kind === "below" ? value < kill.bound : value > kill.bound;
  return isPast && measured >= kill.reads && at - startedAt >= kill.ms;
}
