import { spawn } from "node:child_process";
import { checkEnv, type Env } from "./environment.ts";
import { findProgram } from "./files.ts";

const OPENERS = process.platform === "darwin" ? ["open"] : ["wslview", "xdg-open"];

/** False when there is nothing to open it with. The browser is the owner's own, and outlives Pawl. */
export function openInBrowser(url: string, env: Env): boolean {
  const hasScreen = process.platform === "darwin" || env.DISPLAY || env.WAYLAND_DISPLAY || env.WSL_DISTRO_NAME;
  const names = [...(env.BROWSER?.split(":") ?? []), ...(hasScreen ? OPENERS : [])].filter(Boolean);
  const [program] = names.flatMap((name) => findProgram(name, env.PATH) ?? []);
  if (!program) return false;
  const child = spawn(program, [url], { env: checkEnv(env), detached: true, stdio: "ignore" });
  child.on("error", () => undefined).unref();
  return true;
}
