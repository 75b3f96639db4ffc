import { connector } from "../../capabilities/connector/connector.ts";
import type { TrialView } from "../../capabilities/connector/trial.ts";
import { offerWrite } from "../../capabilities/connector/writes.ts";
import type { Proposals } from "../../kernel/capability/capability.ts";
import { badInput } from "../../kernel/errors.ts";
import { SIZE } from "../../kernel/limits.ts";
import { consult } from "../../operations/capability/consult.ts";
import { goalWith, shownOf } from "../../operations/capability/show.ts";
import type { Context } from "../../operations/context.ts";
import { secret } from "../../operations/fields.ts";
import { defineOperation, type Parsed } from "../../operations/operation.ts";
import { digest } from "../../store/rows.ts";
import { withoutSecrets } from "../literal-secret.ts";

const fields = { text: secret("TEXT", "What is to be sent", SIZE.note) };

export interface Offered {
  goal: string;
  /** The card that asks for the approval. Null if the connector stopped meanwhile. */
  gate: string | null;
}

export const connectorWrite = defineOperation({
  summary: "Propose one write through a connector. It waits for the owner's approval",
  who: "anyone",
  writes: true,
  fields,
  positional: ["text"],
  example: 'pawl connector write "Version 2 is out"',
  async run(context: Context, { text }: Parsed<typeof fields>): Promise<Offered> {
    const { id, capability } = await goalWith(context, connector.name);
    if ((await withoutSecrets(context, text, capability?.credentials ?? [])) !== text)
      throw badInput("literal_secret", "The text seems to hold a secret.", "Take it out, and propose the text again.");
    const { role, agent } = context.caller;
    const wanted = {
      text,
      by: role === "owner" ? null : (agent ?? role),
      key: context.key ? digest(context.key) : null,
    };
    let subject: string | undefined;
    const propose = (view: TrialView): Proposals | undefined => {
      // The key's answer is stored after the write, so a repeat may find only the write.
      subject = view.data.writes.find(({ key }) => key !== null && key === wanted.key)?.subject;
      if (subject !== undefined) return undefined;
      const offer = offerWrite(view, wanted);
      subject = offer.effects[0]?.subject;
      return offer;
    };
    await consult(context, id, { propose });
    const { view } = await shownOf({ ...context, goal: id }, connector);
    return { goal: id, gate: view.effects.find((effect) => effect.subject === subject)?.gate ?? null };
  },
  text: ({ goal, gate }: Offered): string =>
    gate === null
      ? `It has already ended. See: pawl connector show --goal ${goal}`
      : `Nothing is sent until the owner approves it.\nNext: pawl inbox show ${gate}`,
});
