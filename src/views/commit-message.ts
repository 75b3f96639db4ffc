import type { Turn } from "../kernel/turn.ts";
import { lines } from "./layout.ts";
import { line } from "./plain.ts";

const CONVENTIONAL = /^(feat|fix|docs|test|refactor|perf|build|ci|chore|style|revert)(\([^)]+\))?!?: \S/;

/** The first that matches wins. */
const TYPES: readonly [type: string, words: RegExp][] = [
  ["fix", /\b(fix|bug|mend|repair|failing|broken|crash)|修复|失败/i],
  ["docs", /\b(docs?|document|documentation|readme)\b|文档/i],
  ["refactor", /\b(refactor|rename|simplify)|重构/i],
  ["test", /^(add|write) .*\btests?\b|测试/i],
];

function subjectOf(title: string): string {
  if (CONVENTIONAL.test(title)) return title;
  const type = TYPES.find(([, words]) => words.test(title))?.[0] ?? "feat";
  return `${type}: ${title.replace(/^[A-Z](?=[a-z])/, (initial) => initial.toLowerCase())}`;
}

export function turnTrailer(id: string): string {
  return `Pawl-Turn: ${id}`;
}

/** A conventional commit. The agent's words stay on one labelled line, so that they cannot forge a trailer. */
export function commitMessage(
  turn: Turn,
  summary: string | null,
  own?: { subject: string; trailers: string[] },
): string {
  const title = turn.role === "repair" ? "fix: repair what stopped the goal" : line(own?.subject ?? turn.title);
  return `${lines(
    line(subjectOf(title), 72),
    summary && `\nThe agent says: ${line(summary, 2_000)}`,
    "",
    own?.trailers,
    `Pawl-Goal: ${turn.goalId}`,
    turn.todo && `Pawl-Todo: ${turn.todo}`,
    turnTrailer(turn.id),
  )}\n`;
}
