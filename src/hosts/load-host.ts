import type { Host } from "./host.ts";
import type { HostName } from "./names.ts";

export async function loadHost(name: HostName): Promise<Host> {
  if (name === "claude") return (await import("./claude.ts")).claude;
  if (name === "api") return (await import("./api.ts")).api;
  return name === "codex" ? (await import("./codex.ts")).codex : (await import("./shell.ts")).shellHost;
}
