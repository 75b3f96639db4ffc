import type { QuotaJson } from "../../views/quota-json.ts";
import { quotaText } from "../../views/quota-text.ts";
import type { Context } from "../context.ts";
import { findGoal } from "../find.ts";
import { defineOperation } from "../operation.ts";
import { presentQuota } from "../present.ts";
import { look } from "../write.ts";

export const quotaStatus = defineOperation({
  summary: "Show what a goal has used of its quota",
  who: "anyone",
  writes: false,
  fields: {},
  run: async (context: Context): Promise<{ quota: QuotaJson }> =>
    look(context, (await findGoal(context)).id, presentQuota),
  text: quotaText,
});
