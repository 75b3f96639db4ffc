import type { Translator } from "../../kernel/language.ts";
import type { Lead, Reason } from "./frontier.ts";
import type { DeadEnd, Exploration, Source, Stance } from "./graph.ts";
import type { Standing } from "./standing.ts";

/** A status is never shown without saying that it rests on unchecked sources, where it does. */
export function standingInWords({ status, basis }: Standing, t: Translator): string {
  const word = {
    supported: t`supported`,
    refuted: t`refuted`,
    contested: t`contested`,
    answered: t`has an answer`,
    open: t`still open`,
  }[status];
  return basis === "unchecked" ? t`${word}, on unchecked sources` : word;
}

export function checkInWords({ check }: Source, t: Translator): string {
  return {
    checked: t`quote checked`,
    unchecked: t`unchecked source`,
    not_found: t`quote not found, does not count`,
    no_source: t`no source, does not count`,
  }[check];
}

/** As seen from the branch, since that is where the arrow starts. */
export function stanceInWords(stance: Stance, t: Translator): string {
  return { supports: t`evidence for`, refutes: t`evidence against`, informs: t`background` }[stance];
}

export function placeOf({ file, line, url }: Source): string | null {
  return file !== null && line !== null ? `${file}:${line}` : (file ?? url);
}

export function deadEndInWords({ cause, words }: DeadEnd, t: Translator): string {
  const why = {
    agent: t`Its explorer gave up`,
    pruned: t`The owner pruned it`,
    cancelled: t`Its turn was cancelled`,
    failed: t`Its turns failed`,
    nothing_new: t`Its turn found nothing new`,
  }[cause];
  return words === null ? why : `${why}: ${cause === "failed" ? t.known(words) : words}`;
}

export function scoreInWords({ score, reasons }: Lead, t: Translator): string {
  const names: Record<Reason, string> = {
    ...{ owner: t`asked for`, promise: t`promise`, evidence: t`evidence so far` },
    ...{ depth: t`depth`, dead_ends: t`dead ends`, turns: t`earlier turns` },
  };
  const parts = Object.entries(reasons).map(
    ([why, points]) => `${names[why as Reason]} ${points > 0 ? "+" : ""}${points}`,
  );
  return `${score} (${parts.join(", ")})`;
}

export function endInWords({ end }: Exploration, t: Translator): string {
  if (end === null) return t`It has not ended.`;
  return end === "budget" ? t`Its budget is spent.` : t`No branch is left to explore.`;
}
