import { AGENT_CLIS, INSTALL_HINT } from "../../hosts/names.ts";
import { iso, SECOND } from "../../kernel/duration.ts";
import { howItEnded } from "../../kernel/evidence.ts";
import { troubleOf } from "../../kernel/shared.ts";
import { checkEnv } from "../../providers/environment.ts";
import { findProgram } from "../../providers/files.ts";
import { isFull } from "../../providers/full-disk.ts";
import { OutputBuffer } from "../../providers/output-buffer.ts";
import { runProcess } from "../../providers/run-process.ts";
import { line } from "../../views/plain.ts";
import type { Settings } from "../config/settings.ts";
import type { BareContext, Context } from "../context.ts";
import { type Diagnosis, fault, ok, warning } from "./diagnosis.ts";

const VERSION_TIMEOUT_MS = 10 * SECOND;

async function checkHost(bare: BareContext, host: (typeof AGENT_CLIS)[number], chosen?: string): Promise<Diagnosis> {
  const { home, env, signal } = bare;
  const path = findProgram(chosen ?? host, env.PATH);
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
  if (end.exitCode === 0 && !end.stoppedBy) return ok(host, path);
  const said = line(output.text(), 200);
  const detail = `${path} --version ${howItEnded({ ...end, timedOut: end.stoppedBy === "timeout" })}${said && `: ${said}`}`;
  return fault(host, detail, `Install it again (${INSTALL_HINT[host]}), or run: ${setPath}`);
}

export function checkHosts(bare: BareContext, settings: Settings): Promise<Diagnosis[]> {
  return Promise.all(AGENT_CLIS.map((host) => checkHost(bare, host, settings[`hosts.${host}.path`])));
}

/** Hosts that take no turn in any goal for now. */
export function checkHostTrouble({ store }: Context): Promise<Diagnosis[]> {
  return store.read(async (reader) => {
    const found: Diagnosis[] = [];
    const shared = await reader.shared();
    for (const host of AGENT_CLIS) {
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
