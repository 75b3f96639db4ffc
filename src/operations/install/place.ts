import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import {
  INSTALL_HOSTS,
  type InstallHost,
  type Launch,
  type Layout,
  layoutOf,
  RECORD,
  type Scope,
} from "../../formats/install/layout.ts";
import type { Files } from "../../formats/install/plan.ts";
import { homeOf } from "../../providers/data-folder.ts";
import type { Env } from "../../providers/environment.ts";
import { checkoutAround, foldersUp } from "../../providers/git/checkout.ts";
import type { BareContext } from "../context.ts";
import { filesUnder, projectFilesUnder, realPathOf } from "./disk.ts";
import { launchOf, ownVersion } from "./launch.ts";

/** Where one installation is, or would be. */
export interface Place {
  host: InstallHost;
  scope: Scope;
  layout: Layout;
  files: Files;
}

export function userFolderOf(host: InstallHost, env: Env): string {
  const moved = { claude: env.CLAUDE_CONFIG_DIR, codex: env.CODEX_HOME, cursor: undefined }[host];
  return resolve(moved || join(homeOf(env), `.${host}`));
}

/** Without git, an installation in a folder above shows where the project begins. The home folder's is the user's. */
function projectAround(cwd: string, env: Env): string {
  const isInstalledIn = (folder: string): boolean =>
    INSTALL_HOSTS.some((host) => existsSync(join(folder, `.${host}`, RECORD))) && folder !== realPathOf(homeOf(env));
  return checkoutAround(cwd)?.root ?? foldersUp(cwd).find(isInstalledIn) ?? cwd;
}

export function placeFor({ cwd, env }: BareContext, host: InstallHost, scope: Scope, launch?: Launch): Place {
  const files = scope === "user" ? filesUnder(userFolderOf(host, env)) : projectFilesUnder(projectAround(cwd, env));
  const layout = layoutOf(host, scope, launch ?? launchOf(scope, env), ownVersion());
  return { host, scope, layout, files };
}

/** In the home folder, a project's settings would be the user's. */
export function isUsersFolder({ host, scope, files }: Place, env: Env): boolean {
  const own = join(files.root, `.${host}`);
  return scope === "project" && realPathOf(own) === realPathOf(userFolderOf(host, env));
}

export function commandFor(verb: string, { host, scope }: Pick<Place, "host" | "scope">): string {
  return `pawl ${verb} ${host}${scope === "user" ? " --user" : ""}`;
}
