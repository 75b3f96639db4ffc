export const HOST_NAMES = ["claude", "codex", "shell", "api"] as const;
export type HostName = (typeof HOST_NAMES)[number];

/** Hosts that are programs of their own, in the order that Pawl looks for them. */
export const AGENT_CLIS = ["claude", "codex"] as const;

export const INSTALL_HINT: Record<(typeof AGENT_CLIS)[number], string> = {
  claude: "npm install -g @anthropic-ai/claude-code",
  codex: "npm install -g @openai/codex",
};

export function notInstalled(cli: (typeof AGENT_CLIS)[number]): string {
  return `Pawl cannot find ${cli}. Install it (${INSTALL_HINT[cli]}), or run: pawl config set hosts.${cli}.path PATH`;
}

/** An argument that would take a host out from under the contract. Pawl passes none, whoever asks. */
export function skipsPermissions(argument: string): boolean {
  return /^--(allow-)?dangerously-|^--yolo$|bypassPermissions|danger-full-access/.test(argument);
}
