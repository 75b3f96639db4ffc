import { badInput } from "../../kernel/errors.ts";
import { SIZE } from "../../kernel/limits.ts";
import { confirmationGate, raiseRequest } from "../../kernel/transitions/requests.ts";
import { type GateJson, gateJson } from "../../views/gate-json.ts";
import type { Context } from "../context.ts";
import { given, text } from "../fields.ts";
import { findGoal, findRow } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { commit } from "../write.ts";
import { type OwnersCommand, readCommand } from "./read-command.ts";

const fields = {
  command: text("COMMAND", 'The owner\'s command, such as "quota set --max-turns 200"', SIZE.command),
};

/** The card belongs to the goal that the command would change, however that is named. */
async function goalOf(context: Context, { goal, input }: OwnersCommand): Promise<string> {
  const { id } = (await (goal === undefined ? undefined : findGoal(context, goal))) ?? { id: context.goal };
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
    const { verb } = command;
    const { id: _, todo: __, ...changes } = given(command.input);
    if (/ (set|edit)$|^steer$/.test(verb) && Object.keys(changes).length === 0)
      throw badInput("missing_value", "No change is named.", `See: pawl ${verb} --help`);
    return commit(context, await goalOf(context, command), (state) => {
      const kind = verb.startsWith("quota") ? "cost" : "scope";
      const gate = verb.endsWith("confirm") ? confirmationGate(state) : raiseRequest(state, command.text, kind);
      return { gate: gateJson(gate, context.t) };
    });
  },
  text: ({ gate: { id } }: { gate: GateJson }): string =>
    `Asked ${id}. The owner answers it in a terminal of their own: pawl inbox`,
});
