import type { Gate } from "../../kernel/gate.ts";
import { type Goal, originOf } from "../../kernel/goal.ts";
import type { Translator } from "../../kernel/language.ts";
import type { Todo } from "../../kernel/todo.ts";
import { isGitFailure } from "../../providers/git/git.ts";
import type { Reader } from "../../store/reader.ts";
import { type Card, cardOf, type GateJson, gateJson } from "../../views/gate-json.ts";
import { cardText, decisionLines } from "../../views/inbox-text.ts";
import { type Lines, lines, quotation } from "../../views/layout.ts";
import { type EvidenceJson, evidenceJson, type TurnJson, turnJson } from "../../views/turn-json.ts";
import { evidenceLines, turnText } from "../../views/turn-text.ts";
import type { Context } from "../context.ts";
import { findRow } from "../find.ts";
import { defineOperation } from "../operation.ts";
import { findSite } from "../site.ts";
import { cardFacts } from "./cards.ts";
import { gateField } from "./fields.ts";

export interface ShownGate {
  gate: GateJson;
  /** Null once it is decided. */
  card: Card | null;
  /** The latest turn of the work that it is about. */
  turn: TurnJson | null;
  evidence: EvidenceJson[];
  diff: string;
}

/** The change that a gate is about: the protected files, a todo's edits, or else all of the goal's work. */
function rangeOf({ change, holds }: Gate, goal: Goal, todo: Todo | undefined): (string | null | undefined)[] {
  if (change) return [change.restored, change.candidate];
  if (todo?.kept) return [todo.kept.base, todo.kept.commit];
  return holds === "goal" || todo?.hasWork ? [originOf(goal), goal.head?.commit] : [];
}

async function diffOf(context: Context, goalId: string, [from, to]: ReturnType<typeof rangeOf>): Promise<string> {
  const site = from && to ? await findSite(context, goalId) : undefined;
  try {
    return (await site?.repo.diff(from ?? "", to ?? "", "--patch")) ?? "";
  } catch (error) {
    if (!isGitFailure(error)) throw error;
    context.report({ type: "warning", text: error.message });
    return "";
  }
}

/** What lies behind a gate. `range` has the two ends of its diff. */
export async function groundsOf(
  reader: Reader,
  gate: Gate,
  t: Translator,
): Promise<Omit<ShownGate, "gate" | "diff"> & { goal: Goal; range: ReturnType<typeof rangeOf> }> {
  const [facts] = await cardFacts(reader, [gate]);
  if (!facts) throw new Error(`The gate ${gate.id} has no goal.`);
  const { goal } = facts;
  const [todo] = await reader.rows("todo", gate.todos.slice(0, 1));
  const isOfGoal = gate.holds === "goal";
  const hasTurn = todo || (isOfGoal && gate.cause !== "sign_off");
  const [turn] = hasTurn ? await reader.turns(todo ? { todo: todo.id } : { goal: goal.id }, 1) : [];
  const proof = isOfGoal ? Object.values(goal.standings).flatMap(({ last }) => last?.evidence ?? []) : [];
  return {
    goal,
    range: rangeOf(gate, goal, todo),
    card: gate.status === "open" ? cardOf(facts, t, reader.now) : null,
    turn: turn ? turnJson(turn) : null,
    evidence: (await reader.evidence([...new Set([...(turn?.evidence ?? []), ...proof])])).map(evidenceJson),
  };
}

export function groundsText({ turn, evidence, diff }: ShownGate, t: Translator): Lines {
  const parts = [turn ? turnText(turn, evidence, null) : lines(evidenceLines(evidence)), lines(quotation(diff, ""))];
  return [parts.filter(Boolean).join("\n\n") || t`No work or evidence lies behind this gate.`];
}

export const inboxShow = defineOperation({
  summary: "Show a gate with the diff and the evidence behind it",
  who: "anyone",
  writes: false,
  fields: { gate: gateField },
  positional: ["gate"],
  async run(context: Context, input: { gate: string }): Promise<ShownGate> {
    const gate = await findRow(context, "gate", input.gate);
    const { range, goal: _, ...shown } = await context.store.read((reader) => groundsOf(reader, gate, context.t));
    return { gate: gateJson(gate, context.t), ...shown, diff: await diffOf(context, gate.goalId, range) };
  },
  text: (shown: ShownGate, t: Translator): string =>
    lines(shown.card ? cardText(shown.card, t) : decisionLines([shown.gate], t), "", groundsText(shown, t)),
});
