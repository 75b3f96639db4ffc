// Replays a repository's commits through the rules of protection, each with its parent as the approved tree.
// Usage: tsx scripts/protection-rate.ts REPOSITORY CHECK [SETUP]. It runs the repository's code.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { newContract } from "../src/kernel/contract.ts";
import { checkoutAt } from "../src/providers/git/checkout.ts";
import { Repository } from "../src/providers/git/repository.ts";
import { inspectProtected } from "../src/verify/protection.ts";
import type { Site } from "../src/verify/site.ts";

const [folder = ".", check = "", setup = "true"] = process.argv.slice(2);
const checkout = checkoutAt(resolve(folder));
if (!checkout || !check) throw new Error("Give the root of a git repository, and the command that runs its tests.");

const scratch = mkdtempSync(join(tmpdir(), "pawl-rate-"));
const repo = new Repository(checkout, process.env, scratch);
const site = { repo, goal: { contract: newContract("Replay", null) } } as Site;

async function run(tree: string): Promise<boolean> {
  const files = join(scratch, "files");
  rmSync(files, { recursive: true, force: true });
  mkdirSync(files);
  await repo.git.over(repo.checkout.gitDir, files, join(scratch, "index")).run(["read-tree", "--reset", "-u", tree]);
  return (
    spawnSync("sh", ["-c", `${setup} && ${check}`], { cwd: files, stdio: "ignore", timeout: 600_000 }).status === 0
  );
}

const results = new Map<string, boolean>();

async function passes(tree: string): Promise<boolean> {
  if (!results.has(tree)) results.set(tree, await run(tree));
  return results.get(tree) === true;
}

async function verdictOn(parent: string, commit: string): Promise<[verdict: string, detail?: string]> {
  // Where a commit's own tests fail on this machine, a trial says nothing about the change.
  if (!(await passes(parent)) || !(await passes(commit))) return ["left out"];
  const found = await inspectProtected(site, { approved: parent, before: parent, candidate: commit }, [check]);
  if (!found) return ["untouched"];
  if (found.breaches.length > 0) return ["gate: breach", found.breaches.join("; ")];
  for (const trial of found.trials) if (await passes(trial)) return ["accepted"];
  return found.trials.length === 0 ? ["accepted"] : ["gate: trial failed", found.files.join(" ")];
}

const tally: Record<string, number> = {};
const log = await repo.git.run([
  "log",
  "--all",
  "--reverse",
  "--min-parents=1",
  "--max-parents=1",
  "--format=%P %H %s",
]);
for (const [parent = "", commit = "", ...subject] of log
  .split("\n")
  .filter(Boolean)
  .map((line) => line.split(" "))) {
  const [verdict, detail] = await verdictOn(parent, commit);
  tally[verdict] = (tally[verdict] ?? 0) + 1;
  if (detail) console.log(`${subject.join(" ")}: ${verdict}: ${detail}`);
}
console.log(JSON.stringify(tally));
rmSync(scratch, { recursive: true, force: true });
