import type { Gate } from "../../kernel/gate.ts";
import type { Goal } from "../../kernel/goal.ts";
import type { Translator } from "../../kernel/language.ts";
import { type Queue, queueOf, type Todo } from "../../kernel/todo.ts";
import { mayUndo } from "../../kernel/transitions/undo.ts";
import { isAccepted, mayEdit, type Turn } from "../../kernel/turn.ts";
import type { Reader } from "../../store/reader.ts";
import { type GateJson, gateJson } from "../../views/gate-json.ts";
import { type TodoJson, todoJson } from "../../views/todo-json.ts";
import { type TurnJson, turnJson } from "../../views/turn-json.ts";
import { versionOf } from "../seen.ts";

/** An action on a row gives this back as `seen`. */
export interface Versioned {
  version: string;
}

export interface GateRow extends GateJson, Versioned {
  may_undo: boolean;
  is_amendment: boolean;
}

export interface TodoRow extends TodoJson, Versioned {
  /** What it waits for. */
  queue: Queue;
}

export interface TurnRow extends Omit<TurnJson, "changed"> {
  /** Its number in the goal. */
  number: number;
  /** Its work was accepted though no check ran, or it finished a todo that no check of its own proves. */
  is_claim: boolean;
}

/** A proposal that holds no work changes a contract which is in force. */
export function gateRow(gate: Gate, goal: Goal, t: Translator): GateRow {
  const is_amendment = gate.cause === "proposal" && gate.holds === "nothing";
  return { ...gateJson(gate, t), may_undo: mayUndo(goal, gate), is_amendment, version: versionOf("gate", gate) };
}

export function todoRow(todo: Todo, { contract }: Goal, now: number, t: Translator): TodoRow {
  const json = todoJson(todo, contract, now);
  const last_failure = json.last_failure && t.known(json.last_failure);
  return { ...json, last_failure, queue: queueOf(todo), version: versionOf("todo", todo) };
}

export function turnRow(turn: Turn, t: Translator, todo?: Todo): TurnRow {
  const { changed: _, reason, ...json } = turnJson(turn);
  const isUnverified = turn.resultKind === "validated_completion" && todo?.verified === false;
  const is_claim = isAccepted(turn.resultKind) && mayEdit(turn.role) && (isUnverified || turn.evidence.length === 0);
  return { ...json, reason: reason && t.known(reason), number: turn.seq, is_claim };
}

export async function turnRows(reader: Reader, turns: readonly Turn[], t: Translator): Promise<TurnRow[]> {
  const todos = await reader.rows("todo", [...new Set(turns.flatMap(({ todo }) => todo ?? []))]);
  return turns.map((turn) =>
    turnRow(
      turn,
      t,
      todos.find(({ id }) => id === turn.todo),
    ),
  );
}
