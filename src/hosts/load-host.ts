import type { AcpAgent } from "./acp/agent.ts";
import type { Host } from "./host.ts";
import type { HostName } from "./names.ts";

async function overAcp(loading: Promise<{ agent: AcpAgent }>): Promise<Host> {
  const [{ acpHost }, { agent }] = await Promise.all([import("./acp/host.ts"), loading]);
  return acpHost(agent);
}

const LOADERS: Record<HostName, () => Promise<Host>> = {
  claude: async () => (await import("./claude.ts")).claude,
  codex: async () => (await import("./codex.ts")).codex,
  shell: async () => (await import("./shell.ts")).shellHost,
  api: async () => (await import("./api.ts")).api,
  opencode: () => overAcp(import("./acp/opencode.ts")),
  gemini: () => overAcp(import("./acp/gemini.ts")),
  cursor: () => overAcp(import("./acp/cursor.ts")),
  acp: () => overAcp(import("./acp/own-agent.ts")),
};

export function loadHost(name: HostName): Promise<Host> {
  return LOADERS[name]();
}
