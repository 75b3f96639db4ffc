import { count } from "../kernel/text.ts";
import type { Card, GateJson } from "./gate-json.ts";
import { columns, lines, quotation } from "./layout.ts";
import { line } from "./plain.ts";
import type { TodoJson } from "./todo-json.ts";

export function cardText(card: Card): string {
  const option = ({ value, label }: Card["options"][number], i: number): string[] => [
    `${i + 1}. ${line(value)}`,
    `${label === value ? "" : line(label)}${value === card.default_if_ignored ? " (recommended)" : ""}`.trim(),
  ];
  const asker = card.asked_by === null ? "from Pawl" : `asked by ${line(card.asked_by)}`;
  return lines(
    `? ${line(card.headline, 500)}`,
    `  goal ${card.goal}, ${card.stakes} stakes, ${asker}`,
    quotation(card.must_know),
    columns(card.options.map(option), "  "),
    `  If you do nothing: ${card.consequence_if_ignored}`,
    `  Answer: pawl inbox answer ${card.id} ANSWER`,
  );
}

export function inboxText({ cards, overflow, todos }: { cards: Card[]; overflow: number; todos: TodoJson[] }): string {
  const yours = columns(
    todos.map((todo) => [line(todo.title, 80), `pawl todo complete ${todo.id}`]),
    "  ",
  );
  const parts = [
    ...cards.map(cardText),
    overflow > 0 && `${count(overflow, "more gate waits", "more gates wait")}: pawl inbox --all`,
    todos.length > 0 && lines("Todos for you", yours),
  ];
  return parts.filter(Boolean).join("\n\n") || "Nothing needs you.";
}

export function gateRows(gates: readonly GateJson[]): string[] {
  return columns(gates.map((gate) => [gate.id, gate.status, line(gate.answer ?? "", 30), line(gate.title, 80)]));
}
