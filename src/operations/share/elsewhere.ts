import { isFinished } from "../../kernel/goal.ts";
import { some } from "../../kernel/text.ts";
import { sharedProjects } from "../../store/projects.ts";
import type { Reader } from "../../store/reader.ts";
import type { Context } from "../context.ts";
import { projectOf } from "../find.ts";
import { isElsewhere } from "../machine.ts";

async function whereGoalsAre(context: Context, reader: Reader): Promise<string | undefined> {
  const [{ root }, shared] = [await projectOf(context, reader), sharedProjects(reader.db)];
  if (shared.some(({ clones }) => clones.some((clone) => clone.root === root))) return undefined;
  if ((await reader.goalNames(root)).length > 0) return undefined;
  const open = (await reader.goalNames(null)).filter((goal) => !isFinished(goal));
  const [first, ...others] = open.filter((goal) => isElsewhere(context, goal));
  if (!first) return undefined;
  const ids = some([first, ...others.filter(({ project }) => project === first.project)].map(({ id }) => id));
  const url = (await reader.goal(first.id))?.shared?.url;
  return url
    ? `Other machines work on ${ids}. If this is a clone of that project, run: pawl connect --remote ${url}`
    : `The store has ${ids} in ${first.project}, which is not on this machine. To share that project, run there: pawl connect --remote origin`;
}

/** A folder with no goal may be a clone of another machine's project, which somebody forgot to connect. */
export async function warnOfGoalsElsewhere(context: Context): Promise<void> {
  if (context.store.engine.name === "sqlite" || context.goal !== null) return;
  const text = await context.store.read((reader) => whereGoalsAre(context, reader));
  if (text) context.report({ type: "warning", text });
}
