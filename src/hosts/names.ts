/** Hosts that are programs of their own, in the order that Pawl looks for them. */
export const AGENT_CLIS = ["claude", "codex"] as const;

/** Programs that are driven over the Agent Client Protocol. One works only where it is named. */
export const ACP_PRESETS = ["opencode", "gemini", "cursor"] as const;

export const HOST_NAMES = [...AGENT_CLIS, "shell", "api", ...ACP_PRESETS, "acp"] as const;
export type HostName = (typeof HOST_NAMES)[number];
export type CliName = (typeof AGENT_CLIS | typeof ACP_PRESETS)[number];

/** Whether the owner says which program it is. */
export function takesCommand(name: string | undefined): name is "shell" | "acp" {
  return name === "shell" || name === "acp";
}

/** Cursor's other name, `agent`, could be anyone's. */
export function programOf(cli: CliName): string {
  return cli === "cursor" ? "cursor-agent" : cli;
}

export const INSTALL_HINT: Record<CliName, string> = {
  claude: "npm install -g @anthropic-ai/claude-code",
  codex: "npm install -g @openai/codex",
  opencode: "npm install -g opencode-ai",
  gemini: "npm install -g @google/gemini-cli",
  cursor: "https://cursor.com/cli",
};

export const NOT_IN_WORKTREE = "It runs in a fresh worktree, so a script that is not committed needs an absolute path.";

export function notInstalled(cli: CliName): string {
  return `Pawl cannot find ${programOf(cli)}. Install it (${INSTALL_HINT[cli]}), or run: pawl config set hosts.${cli}.path PATH`;
}

const SKIPS_FOR: Record<string, RegExp> = {
  opencode: /^--auto(=|$)/,
  gemini: /^-y$|^--yolo=|^--(approval-mode|allowed-tools)(=|$)/,
  cursor: /^(-f|--force|--approve-mcps)(=|$)/,
};

/** An argument that would take a host out from under the contract. Pawl passes none, whoever asks. */
export function skipsPermissions(argument: string, host: string): boolean {
  const anywhere = /^--(allow-)?dangerously-|^--yolo$|bypassPermissions|danger-full-access/;
  return anywhere.test(argument) || (SKIPS_FOR[host]?.test(argument) ?? false);
}
