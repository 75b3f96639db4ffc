import { badInput } from "../../kernel/errors.ts";
import { setQuota } from "../../kernel/transitions/goals.ts";
import type { QuotaJson } from "../../views/quota-json.ts";
import { quotaText } from "../../views/quota-text.ts";
import type { Context } from "../context.ts";
import { findGoal } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { presentQuota } from "../present.ts";
import { commit } from "../write.ts";
import { quotaChanges, quotaFields } from "./fields.ts";

export const quotaSet = defineOperation({
  summary: "Change a goal's quota and caps",
  who: "owner",
  writes: true,
  fields: quotaFields,
  example: "pawl quota set --compute 0.5 --max-cost 20",
  async run(context: Context, input: Parsed<typeof quotaFields>): Promise<{ quota: QuotaJson }> {
    const changes = quotaChanges(input);
    if (Object.keys(changes).length === 0)
      throw badInput("missing_value", "No change is named.", "See: pawl quota set --help");
    return commit(context, (await findGoal(context)).id, (state) => {
      setQuota(state, changes);
      return presentQuota(state);
    });
  },
  text: quotaText,
});
