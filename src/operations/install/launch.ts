import { realpathSync } from "node:fs";
import { delimiter } from "node:path";
import type { Launch, Scope } from "../../formats/install/layout.ts";
import { shellWord } from "../../kernel/text.ts";
import { builtFile } from "../../providers/built.ts";
import { dataFolderOf } from "../../providers/data-folder.ts";
import type { Env } from "../../providers/environment.ts";
import { findProgram, readJson } from "../../providers/files.ts";

export function ownVersion(): string {
  return readJson<{ version: string }>(builtFile("../package.json"))?.version ?? "0.0.0";
}

/** A program's name on PATH, if that is this very file. Such a link outlives an upgrade. */
function linkTo(file: string, name: string, { PATH = "" }: Env): string | undefined {
  // npx and npm's scripts put these on PATH for one command only.
  const lasting = PATH.split(delimiter).filter((folder) => !/node_modules\/\.bin\/?$/.test(folder));
  const found = findProgram(name, lasting.join(delimiter));
  return found && realpathSync(found) === realpathSync(file) ? found : undefined;
}

/**
 * A project's files get shared, so they say `pawl` where they can, and name no data folder. The user's own must work
 * in a desktop app, which has neither the shell's PATH nor its variables.
 */
export function launchOf(scope: Scope, env: Env): Launch {
  const script = builtFile("pawl.cjs");
  const link = linkTo(script, "pawl", env);
  // fnm makes its links anew for each shell.
  const outliving = (path: string | undefined): string | undefined =>
    path?.includes("/fnm_multishells/") ? undefined : path;
  const whole = [outliving(linkTo(process.execPath, "node", env)) ?? process.execPath, outliving(link) ?? script];
  const typed = link ? "pawl" : whole.map(shellWord).join(" ");
  if (scope === "project") return { argv: link ? ["pawl"] : whole, typed, home: null };
  const home = dataFolderOf(env);
  return { argv: whole, typed, home: home === dataFolderOf({ HOME: env.HOME }) ? null : home };
}
