import { readFileSync } from "node:fs";
import type { InvariantName } from "./oracle/oracle.ts";

/** A fault that is put into the source as it is bundled. The files are never changed. */
export interface Planted {
  name: string;
  file: string;
  text: string;
  becomes: string;
  caughtBy: InvariantName;
}

export function sourceWith({ name, file, text, becomes }: Planted): string {
  const parts = readFileSync(file, "utf8").split(text);
  if (parts.length === 2) return parts.join(becomes);
  throw new Error(
    `The fault ${name} needs this text once in ${file}. Mend it in scripts/simulation/planted.ts: ${text}`,
  );
}

export const PLANTED: Planted[] = [
  {
    name: "leased-twice",
    file: "src/kernel/eligibility.ts",
    text: 'if (queue === "leased") {',
    becomes: "if (false) {",
    caughtBy: "one lease",
  },
  {
    name: "late-turn-counts",
    file: "src/kernel/transitions/writeback.ts",
    text: "if (turn.endedAt !== null) return turn;",
    becomes: "",
    caughtBy: "once only",
  },
  {
    name: "one-turn-too-many",
    file: "src/kernel/quota.ts",
    text: "spent.turns >= quota.maxTurns",
    becomes: "spent.turns > quota.maxTurns",
    caughtBy: "within limits",
  },
  {
    name: "turns-saved-up",
    file: "src/kernel/order.ts",
    text: "Math.max(latest, duePlace(goal))",
    becomes: "duePlace(goal)",
    caughtBy: "no starving",
  },
  {
    name: "stale-proof-counts",
    file: "src/kernel/proof.ts",
    text: "last.tree === treeOf(goal) && !lacksWork(goal)",
    becomes: "true",
    caughtBy: "fresh proof",
  },
  {
    name: "regression-lands",
    file: "src/kernel/judge.ts",
    text: "if (broken) {",
    becomes: "if (false) {",
    caughtBy: "ratchet",
  },
  {
    name: "question-dropped",
    file: "src/kernel/transitions/writeback.ts",
    text: "const questions = result?.questions ?? [];",
    becomes: 'const questions = result?.outcome === "ask" ? result.questions : [];',
    caughtBy: "no gate lost",
  },
  {
    name: "agent-answers",
    file: "src/operations/inbox/answer.ts",
    text: 'who: "owner"',
    becomes: 'who: "anyone"',
    caughtBy: "only the owner answers",
  },
  {
    name: "orphan-waits",
    file: "src/kernel/transitions/todos.ts",
    text: "if (dependents.length > 0) raiseDependencyGate(state, todo, dependents);",
    becomes: "",
    caughtBy: "a way forward",
  },
  {
    name: "parked-unlogged",
    file: "src/kernel/transitions/own-gates.ts",
    text: 'state.emit("todo.parked", { todo: todo.id, reason: why });',
    becomes: "",
    caughtBy: "rows match the log",
  },
];
