import { join, resolve } from "node:path";
import picomatch from "picomatch";
import { type HookTrust, hookTrusts, isTrusted } from "../../formats/install/codex-trust.ts";
import { CLAUDE_SERVER, RECORD } from "../../formats/install/layout.ts";
import { withoutBlock } from "../../formats/install/marked-block.ts";
import { type Files, syntaxOf } from "../../formats/install/plan.ts";
import type { Setting } from "../../formats/install/settings.ts";
import { type Path, Unfit, valueAt } from "../../formats/install/syntax.ts";
import { homeOf } from "../../providers/data-folder.ts";
import type { Env } from "../../providers/environment.ts";
import { readJson } from "../../providers/files.ts";
import { checkoutAt, projectRootOf } from "../../providers/git/checkout.ts";
import { bytesOf, encodingOf, filesUnder, realPathOf } from "./disk.ts";
import { type Place, userFolderOf } from "./place.ts";

/** Something of the user's own that keeps a whole installation from working. Pawl names it, and changes none of it. */
export interface Notice {
  detail: string;
  hint: string;
}

type Maybe = Notice | false;

/** Nothing for a file that cannot be read. */
function settingsOf({ root }: Files, path: string): unknown {
  try {
    return syntaxOf(path).read(filesUnder(root).read(path) ?? "");
  } catch (error) {
    if (error instanceof Unfit) return undefined;
    throw error;
  }
}

/** Reads a setting as a host does: from the last of these files that has it. */
function layered(files: Files, paths: readonly string[]): (...path: Path) => unknown {
  const layers = paths.map((path) => settingsOf(files, path));
  return (...path) => layers.map((layer) => valueAt(layer, path)).findLast((value) => value !== undefined);
}

/** The hosts keep their trust under the main checkout's name. */
function namesOf(root: string): string[] {
  const checkout = checkoutAt(root);
  return checkout ? [root, projectRootOf(checkout)] : [root];
}

function agentNamed(agent: unknown, host: string): Maybe {
  const hint = `Set it to "${host}", so that the session's commands and tools are one agent.`;
  return agent !== undefined && agent !== host && { detail: "your own PAWL_AGENT is kept", hint };
}

function claude({ scope, files }: Place, env: Env): Maybe[] {
  const own = scope === "project" ? [".claude/settings.json", ".claude/settings.local.json"] : [];
  const setting = layered(files, [join(userFolderOf("claude", env), "settings.json"), ...own]);
  const state = readJson(join(env.CLAUDE_CONFIG_DIR || homeOf(env), ".claude.json"));
  const chosen = (key: string): unknown[] =>
    namesOf(files.root).map((folder) => valueAt(state, ["projects", folder, key]));
  return [
    scope === "project" &&
      !chosen("hasTrustDialogAccepted").includes(true) && {
        detail: "Claude Code does not trust this project yet, and loads the plugin only then",
        hint: "Start claude in the project's root, trust the folder when it asks, and type /reload-plugins.",
      },
    setting("enabledPlugins", "pawl@skills-dir") === false && {
      detail: "the plugin is disabled",
      hint: "Run: claude plugin enable pawl@skills-dir",
    },
    [setting("disabledMcpjsonServers"), ...chosen("disabledMcpServers")].flat().includes(CLAUDE_SERVER) && {
      detail: "the MCP server is switched off",
      hint: "Enable it in /mcp, or take it out of disabledMcpjsonServers.",
    },
    setting("disableAllHooks") === true && { detail: "disableAllHooks is set", hint: "Remove it from your settings." },
    agentNamed(setting("env", "PAWL_AGENT"), "claude"),
  ];
}

/** Codex may know the hooks' file by its own path or by the real one. */
export function codexTrusts({ scope, files }: Place, settings: readonly Setting[]): HookTrust[][] {
  const folder = scope === "project" ? join(files.root, ".codex") : files.root;
  const hooks = settingsOf(files, join(folder, "hooks.json"));
  return [...new Set([folder, realPathOf(folder)])].map((each) =>
    hookTrusts(settings, join(each, "hooks.json"), hooks),
  );
}

function codexHooks(place: Place, users: Files): Maybe {
  const isProjects = place.scope === "project";
  if (isProjects && users.has(RECORD)) return false;
  const main = (isProjects && namesOf(place.files.root)[1]) || place.files.root;
  const settings = place.layout.parts.flatMap((part) => (part.kind === "settings" ? part.settings : []));
  const config = settingsOf(users, "config.toml");
  const named = codexTrusts({ ...place, files: filesUnder(main) }, settings);
  if (main !== place.files.root && named.flat().length === 0)
    return { detail: "Codex takes a linked worktree's hooks from the main checkout", hint: `Install in ${main} too.` };
  const runs = (trust: HookTrust): boolean =>
    isTrusted(config, trust) && valueAt(config, [...trust.path, "enabled"]) !== false;
  const hint = 'Start codex, and accept them at "Hooks need review" or in /hooks.';
  const isRunning = named.some((trusts) => trusts.length > 0 && trusts.every(runs));
  return !isRunning && { detail: "Codex skips Pawl's hooks until you trust them", hint };
}

const CODEX_SWITCHES = ["features.hooks", "mcp_servers.pawl.enabled", "approval_policy.granular.mcp_elicitations"];

function codex(place: Place, env: Env): Maybe[] {
  const { scope, files } = place;
  const users = filesUnder(userFolderOf("codex", env));
  const own = scope === "project" ? [".codex/config.toml"] : [];
  const setting = layered(files, [join(users.root, "config.toml"), ...own]);
  const config = settingsOf(users, "config.toml");
  const levels = namesOf(files.root).map((folder) => valueAt(config, ["projects", folder, "trust_level"]));
  const only = [setting("shell_environment_policy", "include_only") ?? []].flat().map(String).filter(Boolean);
  const fallback = [setting("project_doc_fallback_filenames") ?? []].flat().map(String).find(files.has);
  return [
    scope === "project" &&
      levels.find(Boolean) !== "trusted" && {
        detail: "Codex does not trust this project yet, and reads .codex/ only then",
        hint: "Start codex here, and trust the folder when it asks.",
      },
    codexHooks(place, users),
    ...CODEX_SWITCHES.map(
      (key) => setting(...key.split(".")) === false && { detail: `${key} is false`, hint: "Change it in config.toml." },
    ),
    only.length > 0 &&
      !picomatch.isMatch("PAWL_AGENT", only, { nocase: true }) && {
        detail: "shell_environment_policy.include_only drops PAWL_AGENT, so Codex's commands count as yours",
        hint: "Add PAWL_AGENT to that list.",
      },
    agentNamed(setting("shell_environment_policy", "set", "PAWL_AGENT"), "codex"),
    files.has("AGENTS.override.md") && {
      detail: "Codex reads AGENTS.override.md in place of AGENTS.md",
      hint: "Copy Pawl's block there, or rely on the skills.",
    },
    scope === "project" &&
      fallback !== undefined &&
      withoutBlock(files.read("AGENTS.md") ?? "").trim() === "" && {
        detail: `Codex reads the new AGENTS.md in place of ${fallback}`,
        hint: "Make AGENTS.md a link to that file, and run pawl install codex again.",
      },
  ];
}

/** Pawl keeps comments and encodings that the host itself cannot read. */
function unreadable({ host, files }: Place, path: string): Maybe {
  const [file, text] = [resolve(files.root, path), files.read(path)];
  if (host === "cursor" || text === undefined) return false;
  const [, encoding] = encodingOf(bytesOf(file));
  if (encoding === "utf-16be" || (encoding === "utf-16le" && host === "codex"))
    return { detail: `${host} cannot read ${file}, which is UTF-16`, hint: "Save it as UTF-8." };
  try {
    if (path.endsWith(".json") && text.trim() !== "") JSON.parse(text);
    return false;
  } catch {
    return { detail: `${host} ignores all of ${file}`, hint: "Take out its comments and trailing commas." };
  }
}

export function obstaclesOf(place: Place, env: Env): Notice[] {
  const hosts = { claude, codex, cursor: (): Maybe[] => [] };
  const saved = place.layout.parts.map(({ path }) => unreadable(place, path));
  return [...hosts[place.host](place, env), ...saved].filter((notice) => notice !== false);
}
