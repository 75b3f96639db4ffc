import { join, resolve } from "node:path";
import { withoutTrust } from "../../formats/install/codex-trust.ts";
import { INSTALL_HOSTS, type InstallHost, type Scope } from "../../formats/install/layout.ts";
import { inFile, type Plan, planInstall, planUninstall, textOf } from "../../formats/install/plan.ts";
import { badInput } from "../../kernel/errors.ts";
import { quoted, spelledOut } from "../../kernel/text.ts";
import type { Env } from "../../providers/environment.ts";
import { columns, lines, quotation } from "../../views/layout.ts";
import type { BareContext } from "../context.ts";
import { choice, toggle } from "../fields.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { carryOut, filesUnder } from "./disk.ts";
import { codexTrusts, type Notice, obstaclesOf } from "./obstacles.ts";
import { commandFor, isUsersFolder, type Place, placeFor, userFolderOf } from "./place.ts";

const fields = {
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

function placeOf(context: BareContext, { host, user }: Parsed<typeof fields>, verb: string): Place {
  const place = placeFor(context, host, user ? "user" : "project");
  if (!isUsersFolder(place, context.env)) return place;
  const hint = `Go to a project, or run: ${commandFor(verb, { host, scope: "user" })}`;
  throw badInput("bad_usage", "The settings in this folder are yours for all projects.", hint);
}

function carriedOut({ host, scope, layout, files }: Place, plan: Plan, isDry = false): Installation {
  const shown = plan.changes.map(({ path, text }): Installation["files"][number] => {
    const part = layout.parts.find((each) => each.path === path);
    const action = text === null ? "remove" : files.has(path) ? "change" : "create";
    return { path: resolve(files.root, path), action, content: part && text !== null ? textOf(part) : null };
  });
  carryOut(files.root, plan, isDry);
  const notices = plan.kept.map((path) => ({
    detail: `${resolve(files.root, path)} is not as Pawl wrote it, and is kept`,
    hint: "Delete it if you do not want it.",
  }));
  return { host, scope, dry_run: isDry, files: shown, notices };
}

function caveatsOf({ host, scope, layout: { launch } }: Place, env: Env): Notice[] {
  const unwritten = ["PAWL_DATABASE_URL", ...(scope === "project" ? ["PAWL_HOME", "XDG_DATA_HOME"] : [])].filter(
    (name) => env[name],
  );
  return [
    launch.argv.some((word) => word.includes("/_npx/")) && {
      detail: "this Pawl is in npx's cache, which npm may empty",
      hint: "Install Pawl for good, and run this again.",
    },
    scope === "project" &&
      launch.argv.length > 1 && {
        detail: "pawl on PATH is not this program, so the files name this machine's paths",
        hint: "Do not commit them, or put Pawl on PATH and run this again.",
      },
    unwritten.length > 0 && {
      detail: `no file holds your ${unwritten.join(" or ")}`,
      hint: `Start ${host} from a shell that has the same, or it uses another store.`,
    },
    host === "cursor" && {
      detail: "Pawl is untested with Cursor, and has no hooks there",
      hint: "Switch the pawl server on in Cursor's MCP settings.",
    },
  ].filter((notice) => notice !== false);
}

function otherScope(context: BareContext, { host, scope }: Place): Notice[] {
  const other = placeFor(context, host, scope === "user" ? "project" : "user");
  if (isUsersFolder(other, context.env) || !other.files.has(other.layout.record)) return [];
  const detail = `there is another installation, ${REACH[other.scope]}`;
  return [{ detail, hint: `To take that out: ${commandFor("uninstall", other)}` }];
}

const REACH = { user: "for all your projects", project: "for this project" };
const NAMES = { claude: "Claude Code", codex: "Codex", cursor: "Cursor" };
const FIRST_STEP = { claude: "/pawl:goal", codex: "$pawl-goal", cursor: "Start a Pawl goal" };

function report({ dry_run, files, notices }: Installation, headline: string, next?: string): string {
  const rows = columns(
    files.map(({ action, path }) => [action, path]),
    "  ",
  );
  return lines(
    headline,
    files.map(({ content }, i) => [rows[i], dry_run && content !== null && quotation(content, "    ")]),
    notices.map(({ detail, hint }) => `! ${detail.replace(/^(?!pawl)./, (first) => first.toUpperCase())}. ${hint}`),
    !dry_run && next,
  );
}

const whose = ({ host, scope }: Installation): string => `${NAMES[host]}, ${REACH[scope]}`;

export const install = defineOperation({
  summary: "Set Pawl up inside Claude Code, Codex or Cursor",
  who: "owner",
  writes: false,
  storeless: true,
  fields,
  positional: ["host"],
  example: "pawl install claude --dry-run",
  async run(context: BareContext, input: Parsed<typeof fields>): Promise<Installation> {
    const place = placeOf(context, input, "install");
    const { argv, home } = place.layout.launch;
    const odd = [...argv, home ?? ""].find((word) => /\$\{|\p{Cc}/u.test(word));
    if (odd !== undefined) {
      const message = `A host would misread the path ${quoted(spelledOut(odd), 200)}.`;
      throw badInput("bad_value", message, "Move it to a folder with a plainer name.");
    }
    const done = carriedOut(place, planInstall(place.layout, place.files), input.dry_run);
    const notices = [...done.notices, ...caveatsOf(place, context.env), ...obstaclesOf(place, context.env)];
    notices.push(...otherScope(context, place));
    return { ...done, notices };
  },
  text(done: Installation): string {
    const isSame = done.files.length === 0;
    const did = isSame
      ? "✓ Pawl is already set up in"
      : done.dry_run
        ? "This would set Pawl up in"
        : "✓ Set Pawl up in";
    return report(
      done,
      `${did} ${whose(done)}.`,
      `Next: start ${NAMES[done.host]} anew, and type: ${FIRST_STEP[done.host]}`,
    );
  },
});

/** The entries that Codex made in the user's settings when they accepted Pawl's hooks. */
function forgetTrust(place: Place, plan: Plan, env: Env): void {
  const users = filesUnder(userFolderOf("codex", env));
  const planned = place.scope === "user" ? plan.changes.find(({ path }) => path === "config.toml") : undefined;
  inFile(users, "config.toml", (saved = "") => {
    const before = planned ? (planned.text ?? "") : saved;
    const text = withoutTrust(before, codexTrusts(place).flat());
    if (text === before) return;
    if (planned) planned.text = text;
    else plan.changes.unshift({ path: join(users.root, "config.toml"), text });
  });
}

export const uninstall = defineOperation({
  summary: "Take out all that install added to a host",
  who: "owner",
  writes: false,
  storeless: true,
  fields,
  positional: ["host"],
  example: "pawl uninstall codex --user",
  async run(context: BareContext, input: Parsed<typeof fields>): Promise<Installation> {
    const place = placeOf(context, input, "uninstall");
    const plan = planUninstall(place.layout, place.files);
    if (place.host === "codex" && plan.changes.length > 0) forgetTrust(place, plan, context.env);
    const done = carriedOut(place, plan, input.dry_run);
    return { ...done, notices: [...done.notices, ...otherScope(context, place)] };
  },
  text(done: Installation): string {
    const isSame = done.files.length === 0;
    const did = isSame ? "Pawl is not set up in" : done.dry_run ? "This would take Pawl out of" : "✓ Took Pawl out of";
    return report(done, `${did} ${whose(done)}.`);
  },
});
