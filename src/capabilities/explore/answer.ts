import { folded } from "../../kernel/attention.ts";
import { SIZE } from "../../kernel/limits.ts";
import { oneLine, tidied } from "../../kernel/text.ts";
import { withoutRoots } from "../places.ts";
import { type Branch, LIMITS, type Source, STANCES, type Stance } from "./graph.ts";

export type Citation = Pick<Source, "file" | "url" | "quote">;

/** What is kept of a turn's answer. It has no verdict, since none would be believed. */
export interface Answer {
  branches: Pick<Branch, "kind" | "text" | "promise">[];
  /** `about` is a branch's id or its text. Null is the turn's own. */
  findings: (Citation & { text: string; about: string | null; stance: Stance })[];
  deadEnd: string | null;
  omitted: number;
}

const NOTHING = /^(null|none|n\/a|false|no|-|无)?\.?$/i;

/** Half a surrogate pair cannot be stored in every engine. */
function prose(value: unknown, max: number = LIMITS.text): string | null {
  return oneLine(tidied(value, max)).replace(/\p{Cs}/gu, "\ufffd") || null;
}

/** Models write "none" where the schema wants null. */
function orNull(value: unknown, max?: number): string | null {
  const text = prose(value, max);
  return NOTHING.test(text ?? "") ? null : text;
}

/** Only an address on the web, and without its password. */
function addressIn(text: string | null): string | null {
  const url = text !== null && /^https?:\/\/\S+$/i.test(text) && URL.canParse(text) ? new URL(text) : null;
  return url && Object.assign(url, { username: "", password: "" }).href;
}

function citationOf(raw: Record<string, unknown>, roots: readonly string[]): Citation {
  const named = orNull(raw.file, SIZE.path);

  const file = named === null || addressIn(named) ? null : withoutRoots(named, roots);
  const url = file === null ? (addressIn(orNull(raw.url, SIZE.path)) ?? addressIn(named)) : null;
  // A quote that is cut must still be found, so it gets no mark.
  const quote =
    prose(raw.quote, SIZE.note)
      ?.slice(0, LIMITS.quote)
      .replace(/\p{Cs}| $/u, "") ?? null;
  return { file, url, quote };
}

function rowsOf(list: unknown[]): (Record<string, unknown> & { text: string })[] {
  return list.flatMap((given) => {
    const raw: Record<string, unknown> = typeof given === "string" ? { text: given } : Object(given);
    const text = prose(raw.text);
    return text === null ? [] : { ...raw, text };
  });
}

export function readAnswer(said: unknown, roots: readonly string[]): { value: Answer } | { fault: string } {
  const given: Record<string, unknown> = Object(said);
  const [branchList, findingList, deadEnd] = [given.branches ?? [], given.findings ?? [], orNull(given.dead_end)];
  if (!Array.isArray(branchList) || !Array.isArray(findingList) || !(given.branches || given.findings || deadEnd))
    return { fault: "it must have branches and findings, each as a list." };
  const [raised, found] = [rowsOf(branchList), rowsOf(findingList)];
  if (raised.length + found.length < branchList.length + findingList.length)
    return { fault: "each branch and finding must have a text." };

  const branches = raised.slice(0, LIMITS.branchesPerAnswer).map(({ kind, text, promise }) => ({
    kind: folded(prose(kind) ?? "") === "question" ? ("question" as const) : ("hypothesis" as const),
    text,
    promise: typeof promise === "number" ? Math.min(1, Math.max(0, promise)) : 0.5,
  }));
  const findings = found.slice(0, LIMITS.findingsPerAnswer).map((raw) => ({
    ...{ text: raw.text, about: orNull(raw.about), ...citationOf(raw, roots) },
    stance: STANCES.find((stance) => stance === folded(prose(raw.stance) ?? "")) ?? "informs",
  }));
  const omitted = raised.length + found.length - branches.length - findings.length;
  return { value: { branches, findings, deadEnd, omitted } };
}
