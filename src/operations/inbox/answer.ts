import { PawlError } from "../../kernel/errors.ts";
import type { Gate } from "../../kernel/gate.ts";
import type { Translator } from "../../kernel/language.ts";
import { SIZE } from "../../kernel/limits.ts";
import { answerGate, setStanding } from "../../kernel/transitions/answers.ts";
import { heedStandingAnswer } from "../../kernel/transitions/questions.ts";
import { standingGates } from "../../store/gates.ts";
import { type GateJson, gateJson } from "../../views/gate-json.ts";
import type { GoalStateJson } from "../../views/goal-json.ts";
import { goalChanged } from "../../views/goal-text.ts";
import { lines, quotation } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";
import type { TodoJson } from "../../views/todo-json.ts";
import type { Context } from "../context.ts";
import { text, toggle } from "../fields.ts";
import { findRow } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { presentGoal, presentTodo } from "../present.ts";
import { commit, look, write } from "../write.ts";
import { gateField } from "./fields.ts";

const fields = {
  gate: gateField,
  value: text("ANSWER", "An option, its number, or your own words", SIZE.note),
  always: toggle("Give this answer whenever an agent asks the same in this project"),
};

export interface Answered {
  gate: GateJson;
  goal: GoalStateJson;
  /** Added to change work that used an earlier answer. */
  todos: TodoJson[];
  /** What an approved request's command said. */
  result?: string;
}

/** A new standing answer replaces the old one, and settles the same question where it waits in the project's goals. */
async function spread(context: Context, { id, subject }: Gate, project: string): Promise<void> {
  const [goals, standing] = await context.store.read(
    async (reader) => [await reader.goalNames(project), await standingGates(reader)] as const,
  );
  for (const goal of goals) {
    const replaced = standing.filter((gate) => gate.goalId === goal.id && gate.subject === subject && gate.id !== id);
    await write(context, goal.id, (state) => {
      for (const gate of replaced.map((old) => state.gate(old.id))) if (gate.standing) setStanding(state, gate, false);
      heedStandingAnswer(state, subject);
    });
  }
}

/** The answer is in, so a draft that fails is no failure of the command. */
async function draftOn(context: Context, id: string): Promise<{ goal: GoalStateJson }> {
  const { redraftIfDue } = await import("../goal/converse.ts");
  await redraftIfDue(context, id).catch((error: unknown) => {
    if (!(error instanceof PawlError)) throw error;
    for (const text of [error.message, error.hint]) context.report({ type: "warning", text: context.t.known(text) });
  });
  return look(context, id, presentGoal);
}

export function answeredText({ gate, goal, todos, result }: Answered, t: Translator): string {
  return lines(
    t`Answered ${gate.id}: ${line(gate.answer ?? "")}`,
    result !== undefined && quotation(result),
    gate.standing && t`This answer stands until you run: pawl inbox revoke ${gate.id}`,
    gate.cause === "clarify" &&
      goal.status === "ready" &&
      t`Revision ${goal.revision} of ${goal.id} is ready. Nothing of it runs until you confirm it.`,
    todos.map(({ id, title }) => t`Added ${id}: ${line(title)}`),
  );
}

export const inboxAnswer = defineOperation({
  summary: "Answer a gate, or overrule what was decided for you",
  who: "owner",
  writes: true,
  stoppable: true,
  fields,
  positional: ["gate", "value"],
  async run(context: Context, { gate, value, always }: Parsed<typeof fields>): Promise<Answered> {
    const found = await findRow(context, "gate", gate);
    // A request may yet be refused, and a key must not keep an answer that was then taken back.
    const answered = await (found.cause === "request" ? write : commit)(context, found.goalId, (state) => {
      const todos = answerGate(state, found.id, value, always).map((todo) => presentTodo(state, todo).todo);
      return { gate: gateJson(state.gate(found.id), context.t), ...presentGoal(state), todos };
    });
    if (always) await spread(context, found, answered.goal.project);
    if (found.cause === "clarify") return { ...answered, ...(await draftOn(context, found.goalId)) };
    if (found.cause === "request" && answered.gate.answer === "approve") {
      const result = await (await import("../request/grant.ts")).grant(context, found, answered.goal.project);
      return { ...answered, result, ...(await look(context, found.goalId, presentGoal)) };
    }
    if (found.cause !== "capability") return answered;
    await (await import("../capability/consult.ts")).passOnAnswer(context, found.goalId);
    return { ...answered, ...(await look(context, found.goalId, presentGoal)) };
  },
  // An answer that a key kept may be from before `todos` existed.
  text: (answered: Answered, t: Translator): string =>
    goalChanged(answeredText({ ...answered, todos: answered.todos ?? [] }, t), answered.goal, t),
});
