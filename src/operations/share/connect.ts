import { refusal } from "../../kernel/errors.ts";
import { SIZE } from "../../kernel/limits.ts";
import { checkoutAt } from "../../providers/git/checkout.ts";
import { NO_REMOTE } from "../../providers/git/clones.ts";
import { sharedProjects } from "../../store/projects.ts";
import { lines } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";
import type { Context } from "../context.ts";
import { optional, text } from "../fields.ts";
import { findProject } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { prepareViews, warnOfViews } from "../write-views.ts";
import { shareProject } from "./share.ts";

const fields = {
  remote: optional(
    text(
      "REMOTE",
      "Share the project with other machines: push Pawl's refs to this git remote or URL (none stops)",
      SIZE.path,
    ),
  ),
};

export interface Connected {
  /** `remote` is the URL that Pawl's refs are pushed to, if machines share the project. */
  project: { root: string; git: boolean; remote: string | null };
}

export const connect = defineOperation({
  summary: "Make this folder known as a project (the first goal does it too), or share it",
  who: "anyone",
  writes: true,
  fields,
  example: "pawl connect --remote origin",
  async run(context: Context, input: Parsed<typeof fields>): Promise<Connected> {
    const { store, caller } = context;
    if (input.remote !== undefined && caller.role !== "owner")
      throw refusal("owner_only", "Only the owner may name a remote.", "Put it to the owner instead: pawl ask TITLE");
    const root = await findProject(context);
    if (input.remote !== undefined) await shareProject(context, root, input.remote);
    try {
      prepareViews(root);
    } catch (error) {
      warnOfViews(context, error);
    }
    const shared = await store.register(caller, async (registry) => {
      await registry.connect(root);
      return sharedProjects(registry.db).find(
        ({ clones }) => clones[0]?.root === root && clones[0].remote !== NO_REMOTE,
      );
    });
    if (input.remote !== undefined && shared && store.engine.name === "sqlite")
      context.report({
        type: "warning",
        text: "Other machines cannot reach a SQLite store. See: pawl store migrate --help",
      });
    return { project: { root, git: checkoutAt(root) !== undefined, remote: shared?.url ?? null } };
  },
  text({ project }: Connected): string {
    const note = project.git ? "" : " It has no git, which checks, scope and the runner need.";
    return lines(
      `Connected ${line(project.root, 400)}.${note}`,
      project.remote && `Machines share it through refs/pawl/ on ${line(project.remote, 400)}.`,
      project.remote
        ? "Next, in a clone on each machine: pawl run --watch"
        : "Next: pawl run OBJECTIVE --check COMMAND",
    );
  },
});
