import { badInput } from "../../kernel/errors.ts";
import { SIZE } from "../../kernel/limits.ts";
import { confirmationGate, raiseRequest } from "../../kernel/transitions/requests.ts";
import { type GateJson, gateJson } from "../../views/gate-json.ts";
import type { Context } from "../context.ts";
import { given, text } from "../fields.ts";
import { findGoal, findRow } from "../find.ts";
import { editOf } from "../goal/edit.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { commit } from "../write.ts";
import { type OwnersCommand, readCommand } from "./read-command.ts";

const fields = {
  command: text("COMMAND", 'The owner\'s command, such as "quota set --max-turns 200"', SIZE.command),
};

const NEED_A_CHANGE = ["quota set", "goal edit", "todo edit", "steer"];

/** The card belongs to the goal that the command would change, however that is named. */
async function goalOf(context: Context, { goal, input }: OwnersCommand): Promise<string> {
  const id = goal === undefined ? context.goal : (await findGoal(context, goal)).id;
  const named = typeof input.todo === "string" ? (await findRow(context, "todo", input.todo, id)).goalId : input.id;
  return (await findGoal({ ...context, goal: id }, named as string | undefined)).id;
}

export const request = defineOperation({
  summary: "Ask the owner, on a card, for a command that only they may run",
  who: "anyone",
  writes: true,
  fields,
  positional: ["command"],
  example: 'pawl request "quota set --max-turns 200" --agent me',
  async run(context: Context, input: Parsed<typeof fields>): Promise<{ gate: GateJson }> {
    const command = await readCommand(input.command);
    const { verb, text } = command;
    const { id: _, todo, ...flags } = given(command.input);
    if (NEED_A_CHANGE.includes(verb) && Object.keys(flags).length === 0)
      throw badInput("missing_value", "No change is named.", `See: pawl ${verb} --help`);
    const kind = verb === "quota set" ? "cost" : "scope";
    return commit(context, await goalOf(context, command), (state) => {
      const changes = verb === "goal edit" ? editOf(flags, state.goal.contract) : {};
      const asked = { command: text, kind, todo: todo as string | undefined, changes } as const;
      const gate = verb === "goal confirm" ? confirmationGate(state) : raiseRequest(state, asked);
      return { gate: gateJson(gate, context.t) };
    });
  },
  text: ({ gate: { id } }: { gate: GateJson }): string =>
    `Asked ${id}. The owner answers it in a terminal of their own: pawl inbox`,
});
