import { resolve } from "node:path";
import { exportText } from "../../formats/export-file.ts";
import { badInput } from "../../kernel/errors.ts";
import { SIZE } from "../../kernel/limits.ts";
import { count, shellWord } from "../../kernel/text.ts";
import { goalIdsOf, recordsOf } from "../../store/transfer/read-out.ts";
import { lines } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";
import type { Context } from "../context.ts";
import { optional, text, toggle } from "../fields.ts";
import { findReach, projectOf } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { requireWritable, saveFile } from "../upkeep/save-backup.ts";

const fields = {
  output: optional(text("FILE", "Write it there (default: stdout)", SIZE.path)),
  force: toggle("Write over a file that is there"),
};

export interface ProjectExport {
  goals: { id: string }[];
  /** The JSON Lines. Null when they went to a file or straight to stdout. */
  text: string | null;
  output: string | null;
}

export const exportProject = defineOperation({
  summary: "Write the project's goals and notes as JSON Lines, for pawl import",
  // Nothing in it is masked.
  who: "owner",
  writes: false,
  verbatim: true,
  // Its draft must not stay in the project.
  stoppable: true,
  fields,
  example: "pawl export > backlog.jsonl",
  async run(context: Context, input: Parsed<typeof fields>): Promise<ProjectExport> {
    const output = input.output === undefined ? null : resolve(context.cwd, input.output);
    if (output !== null) requireWritable(context, output, input.force);
    const reach = await findReach(context);
    return context.store.read(
      async (reader) => {
        if (reach.goal === null && !(await projectOf(context, reader)).isKnown) {
          const hint = "Run it in a project, or name a goal with --goal ID. To save the whole store: pawl backup";
          throw badInput("no_goal", "This folder is in no project.", hint);
        }
        const ids = reach.goal === null ? await goalIdsOf(reader, reach.project) : [reach.goal];
        if (ids.length === 0) context.report({ type: "warning", text: "This project has no goal." });
        const pages = exportText(recordsOf(reader, reach, ids));
        const kept: string[] = [];
        const print = context.print ?? ((page: string): unknown => kept.push(page));
        if (output !== null) await saveFile(context, pages, output, { replaces: input.force });
        else for await (const page of pages) print(page);
        return { goals: ids.map((id) => ({ id })), text: kept.join("") || null, output };
      },
      { isOnce: output === null },
    );
  },
  text: ({ goals, output }: ProjectExport): string =>
    output === null
      ? ""
      : lines(
          `✓ Exported ${count(goals.length, "goal")}. Commits are in your repository, not in this file.`,
          `In another project or store: pawl import ${line(shellWord(output), 2 * SIZE.path)}`,
        ),
});
