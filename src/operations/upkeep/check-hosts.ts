import { ACP_PRESETS, AGENT_CLIS, type CliName, HOST_NAMES, INSTALL_HINT, programOf } from "../../hosts/names.ts";
import { iso, SECOND } from "../../kernel/duration.ts";
import { howItEnded } from "../../kernel/evidence.ts";
import { troubleOf } from "../../kernel/shared.ts";
import { checkEnv } from "../../providers/environment.ts";
import { findProgram } from "../../providers/files.ts";
import { isFull } from "../../providers/full-disk.ts";
import { OutputBuffer } from "../../providers/process/output-buffer.ts";
import { runProcess } from "../../providers/process/run-process.ts";
import { line } from "../../views/plain.ts";
import type { Settings } from "../config/settings.ts";
import type { BareContext, Context } from "../context.ts";
import { type Diagnosis, fault, ok, warning } from "./diagnosis.ts";

const VERSION_TIMEOUT_MS = 10 * SECOND;

async function checkHost(bare: BareContext, host: CliName, chosen?: string): Promise<Diagnosis> {
  const { home, env, signal } = bare;
  const path = findProgram(chosen ?? programOf(host), env.PATH);
  const setPath = `pawl config set hosts.${host}.path PATH`;
  if (!path && chosen) return fault(host, `${chosen} cannot be run`, `Mend it with: ${setPath}`);
  if (!path) return warning(host, "not on PATH", `To use it: ${INSTALL_HINT[host]}`);
  // Pawl starts no process that it cannot record.
  if (isFull(home)) return warning(host, `${path} was not tried`, "Free some disk space first.");
  const output = new OutputBuffer(1_024);
  const end = await runProcess({
    ...{ argv: [path, "--version"], cwd: home, env: checkEnv(env), home, signal, timeoutMs: VERSION_TIMEOUT_MS },
    onOutput: (chunk) => output.add(chunk),
  });
  if (end.exitCode === 0 && !end.stoppedBy) return ok(host, host === "cursor" ? `${path} (untested)` : path);
  const said = line(output.text(), 200);
  const detail = `${path} --version ${howItEnded({ ...end, timedOut: end.stoppedBy === "timeout" })}${said && `: ${said}`}`;
  return fault(host, detail, `Install it again (${INSTALL_HINT[host]}), or run: ${setPath}`);
}

/** An ACP agent is checked only where it is installed or a setting names it. The owner's own command is not run. */
export async function checkHosts(bare: BareContext, settings: Settings): Promise<Diagnosis[]> {
  const named = [settings.host, settings.fallback_host, settings.draft_host, settings.reviewer];
  const presets = ACP_PRESETS.filter(
    (host) => named.includes(host) || settings[`hosts.${host}.path`] || findProgram(programOf(host), bare.env.PATH),
  );
  const hosts = [...AGENT_CLIS, ...presets];
  const found = await Promise.all(hosts.map((host) => checkHost(bare, host, settings[`hosts.${host}.path`])));
  if (!named.includes("acp") || settings["hosts.acp.command"]) return found;
  return [...found, warning("acp", "has no command", "Give it one with: pawl config set hosts.acp.command CMD")];
}

/** Hosts that take no turn in any goal for now. */
export function checkHostTrouble({ store }: Context): Promise<Diagnosis[]> {
  return store.read(async (reader) => {
    const found: Diagnosis[] = [];
    const shared = await reader.shared();
    for (const host of HOST_NAMES) {
      const trouble = troubleOf(shared, host);
      const [gate] = await reader.rows("gate", trouble.gate ? [trouble.gate] : []);
      if (gate?.status === "open")
        found.push(
          warning(`host ${host}`, `waits for you: ${gate.title}`, `Mend it, then answer ${gate.id} in: pawl inbox`),
        );
      if (trouble.restUntil > reader.now) {
        const detail = `rests until ${iso(trouble.restUntil)}, after ${trouble.outages > 0 ? "an outage" : "a rate limit"}`;
        found.push(warning(`host ${host}`, detail, "Wait, or run with another host."));
      }
    }
    return found;
  });
}
