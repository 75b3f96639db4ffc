import { basename, join } from "node:path";
import { ENGLISH } from "../../kernel/language.ts";
import { isFolder, writeWhole } from "../../providers/files.ts";
import { quicklyMasked } from "../../providers/masking.ts";
import { entriesOf, latestOfEach } from "../../store/entries.ts";
import { panelsMarkdown } from "../../views/panels-text.ts";
import type { Context } from "../context.ts";
import { prepareViews, warnOfViews } from "../write-views.ts";
import { loadCapability } from "./load.ts";
import { panelsOf } from "./show.ts";
import { readView } from "./view.ts";

/** Writes a capability's files in `.pawl/`, for a project and for one of its goals. */
export async function writePages(context: Context, name: string, project: string, goal: string | null): Promise<void> {
  const { store, env } = context;
  const folderOf = (id: string | null): string => join(project, ".pawl", ...(id === null ? [] : ["goals", id]));
  try {
    if (!isFolder(project)) return;
    prepareViews(project);
    const capability = await loadCapability(context, name);
    for (const id of capability.pages ? new Set([null, goal]) : []) {
      const shelved = await store.read((reader) => entriesOf(reader, name, id === null ? { project } : { goal: id }));
      const entries = latestOfEach(shelved).map(({ entry }) => entry);
      for (const [file, text] of Object.entries(capability.pages?.(quicklyMasked(entries, env)) ?? {}))
        writeWhole(join(folderOf(id), basename(file)), text);
    }
    const { view } = (goal !== null && capability.show && (await store.read((reader) => readView(reader, goal)))) || {};
    if (!view) return;
    const page = panelsMarkdown(view.goal.objective, quicklyMasked(await panelsOf(capability, view, ENGLISH), env));
    writeWhole(join(folderOf(goal), `${name.toUpperCase()}.md`), page);
  } catch (error) {
    warnOfViews(context, error);
  }
}
