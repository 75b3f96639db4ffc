import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { type InstallHost, type Launch, type Layout, layoutOf, type Scope } from "../../formats/install/layout.ts";
import type { Files } from "../../formats/install/plan.ts";
import { checkoutAround } from "../../providers/checkout.ts";
import type { Env } from "../../providers/environment.ts";
import type { BareContext } from "../context.ts";
import { filesUnder, realPathOf } from "./disk.ts";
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
  return resolve(moved || join(env.HOME || homedir(), `.${host}`));
}

export function placeFor({ cwd, env }: BareContext, host: InstallHost, scope: Scope, launch?: Launch): Place {
  const root = scope === "user" ? userFolderOf(host, env) : (checkoutAround(cwd)?.root ?? cwd);
  const layout = layoutOf(host, scope, launch ?? launchOf(scope, env), ownVersion());
  return { host, scope, layout, files: filesUnder(root) };
}

/** In the home folder, a project's settings would be the user's. */
export function isUsersFolder({ host, scope, files }: Place, env: Env): boolean {
  const own = join(files.root, `.${host}`);
  return scope === "project" && realPathOf(own) === realPathOf(userFolderOf(host, env));
}

export function commandFor(verb: string, { host, scope }: Pick<Place, "host" | "scope">): string {
  return `pawl ${verb} ${host}${scope === "user" ? " --user" : ""}`;
}
