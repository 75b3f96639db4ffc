import { shellWord } from "../../kernel/text.ts";
import type { Setting } from "./settings.ts";
import { type Skill, skills, standingText } from "./texts.ts";

export const INSTALL_HOSTS = ["claude", "codex", "cursor"] as const;
export type InstallHost = (typeof INSTALL_HOSTS)[number];
export type Scope = "project" | "user";

/** How a host starts Pawl. */
export interface Launch {
  argv: string[];
  /** The command as a person types it. */
  typed: string;
  /** The data folder, where the files name it. */
  home: string | null;
}

/** A file's path is from the project's root or, for the user, from the host's own folder. */
export type Part = { path: string } & (
  | { kind: "settings"; settings: Setting[] }
  | { kind: "block"; text: string }
  | { kind: "whole"; text: string }
);

export interface Layout {
  launch: Launch;
  parts: Part[];
  /** Where install notes what it did. It lies with the files, so that it goes wherever they go. */
  record: string;
  /** Files that show Pawl's folder to be someone else's, if they are there before it. */
  foreign: string[];
}

export const CLAUDE_SERVER = "plugin:pawl:pawl";
export const RECORD = "pawl-install.json";
const HOOK_TIMEOUT_SECONDS = 10;

/** Codex gives a server only the variables that are named. Their values are never written. */
const PASSED_ON = [
  ...["PAWL_HOME", "PAWL_DATABASE_URL", "PGPASSWORD", "PAWL_LANG", "PAWL_TURN", "PAWL_MARKS"],
  ...["XDG_DATA_HOME", "XDG_CACHE_HOME"],
];

/** Codex runs the hooks of both the user and the project. The project's stand back, as Claude Code makes them. */
const USER_HAS_THEM = `sh -c 'test -e "\${CODEX_HOME:-$HOME/.codex}/${RECORD}"'`;

function hooks(host: InstallHost, { argv, home }: Launch, tools: string, unless?: string): Setting[] {
  const pawl = (home === null ? "" : `PAWL_HOME=${shellWord(home)} `) + argv.map(shellWord).join(" ");
  const hook = (event: string, name: string, matcher?: string): Setting => {
    // Exit code 2 blocks the host, and is what a Pawl too old to know the hook gives.
    const command = [unless ?? [], `${pawl} hook ${name} --agent ${host}`, "true"].flat().join(" || ");
    const handler = { type: "command", command, timeout: HOOK_TIMEOUT_SECONDS };
    return { kind: "hook", path: ["hooks", event], value: { ...(matcher && { matcher }), hooks: [handler] } };
  };
  return [
    hook("SessionStart", "session-start"),
    hook("PreToolUse", "pre-tool-use", "^(Edit|Write|MultiEdit|NotebookEdit|apply_patch|Bash)$"),
    hook("PostToolUse", "post-tool-use", `^(Bash|${tools}__.*)$`),
    hook("Stop", "stop"),
  ];
}

function server(table: string, { argv: [command, ...args], home }: Launch, flags: string[], more = {}): Setting {
  const env = home === null ? {} : { env: { PAWL_HOME: home } };
  return {
    kind: "server",
    path: [table, "pawl"],
    value: { command, args: [...args, "mcp", ...flags], ...env, ...more },
  };
}

function skillFiles(folder: string, prefix: string, { typed }: Launch): Part[] {
  return skills(typed).map(({ name, description, body }: Skill) => ({
    kind: "whole",
    path: `${folder}/${prefix}${name}/SKILL.md`,
    text: `---\nname: ${prefix}${name}\ndescription: ${description}\n---\n\n${body}\n`,
  }));
}

const settingsIn = (path: string, ...settings: Setting[]): Part => ({ kind: "settings", path, settings });

/** Claude Code loads a plugin that lies among the skills, with no marketplace and no copy in its cache. */
function claude(folder: string, launch: Launch, scope: Scope, version: string): Pick<Layout, "parts" | "foreign"> {
  const [plugin, tools] = [`${folder}skills/pawl`, "mcp__plugin_pawl_pawl"];
  const description = "Goals, todos and verified turns for long-running work";
  const manifest = { name: "pawl", version, description, author: { name: "Pawl" } };
  // A project's server is asked about once more after the folder is trusted, and Enter turns it down.
  const approved: Setting = { kind: "rule", path: ["enabledMcpjsonServers"], value: CLAUDE_SERVER };
  return {
    parts: [
      { kind: "whole", path: `${plugin}/.claude-plugin/plugin.json`, text: `${JSON.stringify(manifest, null, 2)}\n` },
      settingsIn(`${plugin}/.mcp.json`, server("mcpServers", launch, ["--agent", "claude"])),
      settingsIn(`${plugin}/hooks/hooks.json`, ...hooks("claude", launch, tools)),
      ...skillFiles(`${plugin}/skills`, "", launch),
      settingsIn(
        `${folder}settings.json`,
        { kind: "variable", path: ["env", "PAWL_AGENT"], value: "claude" },
        { kind: "rule", path: ["permissions", "allow"], value: tools },
        ...(scope === "project" ? [approved] : []),
      ),
    ],
    foreign: [`${plugin}/SKILL.md`, `${plugin}/.claude-plugin/plugin.json`],
  };
}

function codex(folder: string, launch: Launch, scope: Scope): Part[] {
  const unasked = { env_vars: PASSED_ON, default_tools_approval_mode: "approve" };
  return [
    settingsIn(`${folder}config.toml`, server("mcp_servers", launch, ["--agent", "codex"], unasked), {
      kind: "variable",
      path: ["shell_environment_policy", "set", "PAWL_AGENT"],
      value: "codex",
    }),
    settingsIn(
      `${folder}hooks.json`,
      ...hooks("codex", launch, "mcp__pawl", scope === "project" ? USER_HAS_THEM : undefined),
    ),
    ...skillFiles(scope === "project" ? ".agents/skills" : "skills", "pawl-", launch),
    { kind: "block", path: "AGENTS.md", text: standingText(launch.typed) },
  ];
}

/** Cursor may start a server in any folder, and keeps a user's rules in no file. */
function cursor(folder: string, launch: Launch, scope: Scope): Part[] {
  const flags = ["--agent", "cursor", "-C", `\${workspaceFolder}`];
  const front = "---\ndescription: How to work on Pawl's goals\nalwaysApply: true\n---";
  const shell = `In a shell, add \`--agent cursor\` to every \`${launch.typed}\` command.`;
  const rule: Part = {
    kind: "whole",
    path: `${folder}rules/pawl.mdc`,
    text: `${front}\n\n${standingText(launch.typed)}\n\n${shell}\n`,
  };
  const mcp = settingsIn(`${folder}mcp.json`, server("mcpServers", launch, flags, { type: "stdio" }));
  return scope === "project" ? [mcp, rule] : [mcp];
}

/** Everything that an installation consists of. */
export function layoutOf(host: InstallHost, scope: Scope, launch: Launch, version: string): Layout {
  const folder = scope === "project" ? `.${host}/` : "";
  const record = folder + RECORD;
  if (host === "claude") return { launch, record, ...claude(folder, launch, scope, version) };
  return { launch, record, parts: { codex, cursor }[host](folder, launch, scope), foreign: [] };
}
