import { AGENT_CLIS, INSTALL_HINT } from "../hosts/names.ts";
import { refusal } from "../kernel/errors.ts";
import { isFinished } from "../kernel/goal.ts";
import { count } from "../kernel/text.ts";
import { checkoutAround } from "../providers/checkout.ts";
import { findProgram, isFolder } from "../providers/files.ts";
import { Git } from "../providers/git.ts";
import { damaged } from "../store/faults.ts";
import { columns, lines } from "../views/layout.ts";
import { line } from "../views/plain.ts";
import { readSettings } from "./config/settings.ts";
import type { Context } from "./context.ts";
import { defineOperation } from "./operation.ts";

export interface Diagnosis {
  name: string;
  status: "ok" | "warning" | "fault";
  detail: string;
  /** How to mend it. */
  hint: string | null;
}

/** The first git that merges without a checkout. */
const OLDEST_GIT = "2.38";

function diagnosis(name: string, detail: string, problem?: [Diagnosis["status"], string] | false): Diagnosis {
  return { name, status: problem ? problem[0] : "ok", detail, hint: problem ? problem[1] : null };
}

async function checkStore({ store }: Context): Promise<Diagnosis> {
  const damage = await store.damage();
  const { name, location } = store.engine;
  const error = damage === undefined ? undefined : damaged(location, damage);
  return diagnosis("store", error?.message ?? `${name} at ${location}`, error && ["fault", error.hint]);
}

async function checkGit({ cwd, env }: Context): Promise<Diagnosis> {
  const said = await Git.in(cwd, env)
    .ask(["--version"])
    .catch(() => undefined);
  const version = /\d+\.\d+(\.\d+)?/.exec(said ?? "")?.[0];
  const isOld = version === undefined || version.localeCompare(OLDEST_GIT, "en", { numeric: true }) < 0;
  return diagnosis("git", version ?? "not found", isOld && ["fault", `Install git ${OLDEST_GIT} or newer.`]);
}

async function checkHosts(context: Context): Promise<Diagnosis[]> {
  const settings = await readSettings(context);
  return AGENT_CLIS.map((host) => {
    const chosen = settings[`hosts.${host}.path`];
    const path = findProgram(chosen ?? host, context.env.PATH);
    if (path) return diagnosis(host, path);
    if (chosen)
      return diagnosis(host, `${chosen} cannot be run`, [
        "fault",
        `Mend it with: pawl config set hosts.${host}.path PATH`,
      ]);
    return diagnosis(host, "not on PATH", ["warning", `To use it: ${INSTALL_HINT[host]}`]);
  });
}

async function checkProjects({ cwd, store }: Context): Promise<Diagnosis[]> {
  const root = checkoutAround(cwd)?.root;
  const goals = await store.read((reader) => reader.goalNames(null));
  const lost = goals.filter((goal) => !isFinished(goal) && !isFolder(goal.project));
  return [
    diagnosis(
      "project",
      root ?? "this folder is not in a git repository",
      !root && ["warning", "Checks and the runner need one: git init"],
    ),
    ...lost.map(({ id, project }) =>
      diagnosis(`goal ${id}`, `${project} is missing`, ["warning", `Put it back, or run: pawl goal cancel ${id}`]),
    ),
  ];
}

function doctorText({ checks }: { checks: Diagnosis[] }): string {
  const marks = { ok: "✓", warning: "!", fault: "✗" };
  const row = ({ status, name, detail, hint }: Diagnosis): string[] => [
    `${marks[status]} ${name}`,
    line(hint ? `${detail}. ${hint}` : detail, 600),
  ];
  return lines(columns(checks.map(row)));
}

export const doctor = defineOperation({
  summary: "Check the store, git and the hosts, and say how to mend each fault",
  who: "anyone",
  writes: false,
  leavesLeases: true,
  fields: {},
  async run(context: Context): Promise<{ checks: Diagnosis[] }> {
    const store = await checkStore(context);
    const fromStore = store.status === "ok" ? [...(await checkHosts(context)), ...(await checkProjects(context))] : [];
    const checks = [store, await checkGit(context), ...fromStore];
    const faults = checks.filter(({ status }) => status === "fault");
    if (faults.length === 0) return { checks };
    const message = `${count(faults.length, "fault")}: ${faults.map(({ name, detail }) => `${name}: ${detail}`).join("; ")}`;
    const code = store.status === "ok" ? "unhealthy" : "store_damaged";
    throw refusal(code, message, faults[0]?.hint ?? "", { checks, output: doctorText({ checks }) });
  },
  text: doctorText,
});
