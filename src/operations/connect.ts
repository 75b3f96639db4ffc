import { checkoutAt } from "../providers/checkout.ts";
import { line } from "../views/plain.ts";
import type { Context } from "./context.ts";
import { projectOf } from "./find.ts";
import { defineOperation } from "./operation.ts";
import { prepareViews, warnOfViews } from "./write-views.ts";

export interface Connected {
  project: { root: string; git: boolean };
}

export const connect = defineOperation({
  summary: "Make this folder known to Pawl as a project (the first goal does it too)",
  who: "anyone",
  writes: true,
  fields: {},
  async run(context: Context): Promise<Connected> {
    const { root } = await context.store.read((reader) => projectOf(context, reader));
    try {
      prepareViews(root);
    } catch (error) {
      warnOfViews(context, error);
    }
    await context.store.register(context.caller, (registry) => registry.connect(root));
    return { project: { root, git: checkoutAt(root) !== undefined } };
  },
  text({ project }: Connected): string {
    const note = project.git ? "" : " It has no git, which checks, scope and the runner need.";
    return `Connected ${line(project.root, 400)}.${note}\nNext: pawl run OBJECTIVE --check COMMAND`;
  },
});
