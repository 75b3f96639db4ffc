import { resolve } from "node:path";
import { INSTALL_HOSTS, type InstallHost, type Scope } from "../../formats/install/layout.ts";
import { type Plan, textOf } from "../../formats/install/plan.ts";
import { badInput } from "../../kernel/errors.ts";
import { columns, lines, quotation } from "../../views/layout.ts";
import type { BareContext } from "../context.ts";
import { choice, toggle } from "../fields.ts";
import type { Parsed } from "../operation.ts";
import { carryOut } from "./disk.ts";
import type { Notice } from "./obstacles.ts";
import { commandFor, isUsersFolder, type Place, placeFor } from "./place.ts";

export const NAMES = { claude: "Claude Code", codex: "Codex", cursor: "Cursor" };
const REACH = { user: "for all your projects", project: "for this project" };

export const fields = {
  host: choice("The host. Cursor is untested", INSTALL_HOSTS),
  user: toggle("For all your projects, and for desktop apps (default: this project)"),
  dry_run: toggle("Show the changes, and make none"),
};

export interface Installation {
  host: InstallHost;
  scope: Scope;
  dry_run: boolean;
  /** `content` is Pawl's part of the file, and none of the user's. */
  files: { path: string; action: "create" | "change" | "remove"; content: string | null }[];
  notices: Notice[];
}

export function chosenPlace(context: BareContext, { host, user }: Parsed<typeof fields>, verb: string): Place {
  const place = placeFor(context, host, user ? "user" : "project");
  if (!isUsersFolder(place, context.env)) return place;
  const hint = `Go to a project, or run: ${commandFor(verb, { host, scope: "user" })}`;
  throw badInput("bad_usage", "The settings in this folder are yours for all projects.", hint);
}

function otherScope(context: BareContext, { host, scope }: Place): Notice[] {
  const other = placeFor(context, host, scope === "user" ? "project" : "user");
  if (isUsersFolder(other, context.env) || !other.files.has(other.layout.record)) return [];
  const detail = `there is an installation ${REACH[other.scope]}`;
  return [{ detail, hint: `To take that out: ${commandFor("uninstall", other)}` }];
}

export function carriedOut(context: BareContext, place: Place, plan: Plan, isDry = false): Installation {
  const { host, scope, layout, files } = place;
  const shown = plan.changes.map(({ path, text }): Installation["files"][number] => {
    const part = layout.parts.find((each) => each.path === path);
    const action = text === null ? "remove" : files.has(path) ? "change" : "create";
    return { path: resolve(files.root, path), action, content: part && text !== null ? textOf(part) : null };
  });
  carryOut(files.root, plan, isDry);
  const kept = plan.kept.map((path) => ({
    detail: `${resolve(files.root, path)} is not as Pawl wrote it, and is kept`,
    hint: "Delete it if you do not want it.",
  }));
  return { host, scope, dry_run: isDry, files: shown, notices: [...kept, ...otherScope(context, place)] };
}

/** The headline is one of `said`, followed by the host. */
export function installationText(
  { host, scope, dry_run, files, notices }: Installation,
  said: { same: string; dry: string; done: string },
): string {
  const rows = files.map(({ action, path }) => [action, path]);
  return lines(
    `${files.length === 0 ? said.same : dry_run ? said.dry : said.done} ${NAMES[host]}, ${REACH[scope]}.`,
    columns(rows, "  ").map((row, i) => [row, dry_run && quotation(files[i]?.content ?? "", "    ")]),
    notices.map(({ detail, hint }) => `! ${detail}. ${hint}`),
  );
}
