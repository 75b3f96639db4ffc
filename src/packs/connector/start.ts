import { connector } from "../../capabilities/connector/connector.ts";
import { criterionOf, objectiveOf } from "../../capabilities/connector/report.ts";
import { newTrial, type Terms, type Trial } from "../../capabilities/connector/trial.ts";
import { badInput } from "../../kernel/errors.ts";
import { isFinished, slug } from "../../kernel/goal.ts";
import { quoted } from "../../kernel/text.ts";
import type { Context } from "../../operations/context.ts";
import { id, optional, toggle } from "../../operations/fields.ts";
import { defineOperation, type Parsed } from "../../operations/operation.ts";
import { projectGoals } from "../../runner/goals-to-serve.ts";
import { digest } from "../../store/rows.ts";
import { credentialsOf, requireCallable } from "../call-flags.ts";
import { requireNoSecret } from "../literal-secret.ts";
import { PACK_RUN, type PackRun, runPack } from "../run-pack.ts";
import { idleKills, termFields, termsOf } from "./terms.ts";

/** It runs no turn, so the flags about hosts, checks and quota would do nothing. */
const fields = {
  ...termFields,
  id: optional(id("ID", "The goal's name (default: from NAME)")),
  watch: toggle("Keep running between reads, however far apart"),
  yes: toggle("Accept Pawl's offer of git init"),
};

/** Correcting a flag must not leave two trials that both spend. */
async function requireNoTwin(context: Context, terms: Terms): Promise<void> {
  const named = (await projectGoals(context)).goals.flatMap((goal) => {
    const trial = goal.capability?.name === connector.name && !isFinished(goal) && (goal.capability.data as Trial);
    return trial && trial.terms.name === terms.name
      ? { id: goal.id, isSame: digest(trial.terms) === digest(terms) }
      : [];
  });
  const [twin] = named;
  if (!twin || named.some(({ isSame }) => isSame)) return;
  const hint = `End it first with pawl connector stop --goal ${twin.id}, or give this one another name.`;
  throw badInput("duplicate_id", `The connector ${quoted(terms.name)} has begun under other terms.`, hint);
}

export const connectorStart = defineOperation({
  ...PACK_RUN,
  summary: "Try a command or an address under a target, a cost cap and a kill condition",
  fields,
  positional: ["name"],
  example:
    'pawl connector start forum --read "sh stats.sh" --metric signups --target 50 --cap 5 --price 0.01 --kill "flat for 2d"',
  async run(context: Context, { id, watch, yes, ...input }: Parsed<typeof fields>): Promise<PackRun> {
    const calls = { read: input.read, write: input.write, read_back: input.read_back };
    const credentials = credentialsOf(calls, input);
    await requireCallable(context, calls, input);
    await requireNoSecret(context, { measure: input.measure }, credentials);
    const terms = termsOf(input);
    await requireNoTwin(context, terms);
    for (const { text } of idleKills(terms))
      context.report({ type: "warning", text: `Its life, cap or calls end before ${quoted(text)} can be met.` });
    return runPack(context, { id, watch, yes, setup: "none" }, connector, async () => ({
      ...{ name: slug(terms.name), objective: objectiveOf(terms), criterion: criterionOf(terms) },
      ...{ data: newTrial(terms, await context.store.read(async ({ now }) => now)), same: terms },
      ...{ credentials, isHostless: true },
    }));
  },
});
