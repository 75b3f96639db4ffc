import { statfsSync } from "node:fs";
import { PawlError } from "../../kernel/errors.ts";
import { count } from "../../kernel/text.ts";
import { entryAt } from "../../providers/files.ts";
import { isFull } from "../../providers/full-disk.ts";
import { checkoutAround } from "../../providers/git/checkout.ts";
import { Git } from "../../providers/git/git.ts";
import { allGoals } from "../../store/browse.ts";
import { scan } from "../../store/tables.ts";
import { formatBytes } from "../../views/figures.ts";
import { columns, lines } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";
import { readSettings } from "../config/settings.ts";
import type { BareContext, Context } from "../context.ts";
import { defineOperation } from "../operation.ts";
import { checkGoal } from "./check-goal.ts";
import { checkHosts, checkHostTrouble } from "./check-hosts.ts";
import { checkInstalls } from "./check-installs.ts";
import { checkRemotes } from "./check-remotes.ts";
import { checkOrphans, checkWorktrees } from "./check-worktrees.ts";
import { type Diagnosis, fault, ok, warning } from "./diagnosis.ts";
import { stopIfAsked, withStoreAndReserve } from "./own-store.ts";

/** The first git that merges without a checkout. */
const OLDEST_GIT = "2.38";

/** A worktree with its dependencies can take this much. */
const LOW_BYTES = 1e9;

async function checkGit({ cwd, env }: BareContext): Promise<Diagnosis> {
  const said = await Git.in(cwd, env)
    .ask(["--version"])
    .catch(() => undefined);
  const version = /\d+\.\d+(\.\d+)?/.exec(said ?? "")?.[0];
  if (version && version.localeCompare(OLDEST_GIT, "en", { numeric: true }) >= 0) return ok("git", version);
  return fault("git", version ?? "not found", `Install git ${OLDEST_GIT} or newer.`);
}

function checkDisk(folder: string): Diagnosis {
  const { bavail, bsize } = statfsSync(folder);
  const [detail, hint] = [
    `${formatBytes(bavail * bsize)} free under ${folder}`,
    "Free some space; pawl gc --all-projects may help.",
  ];
  if (isFull(folder)) return fault("disk", `no room under ${folder}`, hint);
  return bavail * bsize < LOW_BYTES ? warning("disk", detail, hint) : ok("disk", detail);
}

/** The data folder's disk, and the repository's where that is another and is short of room. */
function checkDisks({ home, cwd }: BareContext): Diagnosis[] {
  const repository = checkoutAround(cwd)?.commonDir;
  const isApart = repository && entryAt(repository)?.dev !== entryAt(home)?.dev;
  return [checkDisk(home), ...(isApart ? [checkDisk(repository)].filter(({ status }) => status !== "ok") : [])];
}

function checkProject({ cwd }: BareContext): Diagnosis {
  const root = checkoutAround(cwd)?.root;
  if (root) return ok("project", root);
  return warning("project", "this folder is not in a git repository", "Checks and the runner need one: git init");
}

async function checkWithStore(context: Context, git: Diagnosis): Promise<Diagnosis[]> {
  const { store, home } = context;
  const goals = await store.read(async (reader) => {
    await scan(store.engine, reader.db);
    return allGoals(reader);
  });
  const found = [ok("store", `${store.engine.name} at ${store.engine.location}`), git];
  found.push(...(await checkHosts(context, await readSettings(context))), ...(await checkHostTrouble(context)));
  found.push(checkProject(context));
  if (git.status === "ok") found.push(...(await checkRemotes(context)));
  if (git.status === "ok") for (const goal of goals) found.push(...(await checkGoal(context, goal)));
  return [...found, ...checkWorktrees(home, goals)];
}

function doctorText({ checks }: { checks: Diagnosis[] }): string {
  const marks = { ok: "✓", warning: "!", fault: "✗" };
  const row = ({ status, name, detail, hint }: Diagnosis): string[] => [
    `${marks[status]} ${name}`,
    line(hint ? `${detail.replace(/\.$/, "")}. ${hint}` : detail, 600),
  ];
  return lines(columns(checks.map(row)));
}

export const doctor = defineOperation({
  summary: "Check the store, git, hosts, installations and worktrees, and say how to mend each fault",
  who: "anyone",
  writes: false,
  storeless: true,
  stoppable: true,
  fields: {},
  async run(bare: BareContext): Promise<{ checks: Diagnosis[] }> {
    const [git, disks] = [await checkGit(bare), checkDisks(bare)];
    let refused: PawlError | undefined;
    const found = await withStoreAndReserve(bare, (context) => checkWithStore(context, git)).catch(
      async (error: unknown) => {
        if (!(error instanceof PawlError)) throw error;
        refused = error;
        return [fault("store", error.message, error.hint), git, ...(await checkHosts(bare, {})), checkProject(bare)];
      },
    );
    stopIfAsked(bare, "Not all was checked.");
    const checks = [...found, ...checkInstalls(bare), ...checkOrphans(bare.home), ...disks];
    const faults = checks.filter(({ status }) => status === "fault");
    if (faults.length === 0) return { checks };
    const message = `${count(faults.length, "fault")}: ${faults.map(({ name, detail }) => `${name}: ${detail}`).join("; ")}`;
    const code = refused?.code ?? (disks.some(({ status }) => status === "fault") ? "disk_full" : "unhealthy");
    const fields = { checks, output: doctorText({ checks }) };
    throw new PawlError(refused?.exitCode ?? 1, code, message, faults[0]?.hint ?? "", fields);
  },
  text: doctorText,
});
