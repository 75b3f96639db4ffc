import fs from "node:fs";
import { join } from "node:path";
import { CHECK, eventually } from "../support/sandbox.ts";

export const [DONE, PROGRESS, REFUSED] = ["validated_completion", "validated_progress", "validation_failed"];

/** The main job, for the goal `g`. */
export const JOB = ["run", "Mend the answer", "--id", "g", "--check", CHECK];

/** Runs the main job with a shell script as its agent, and expects an exit code. */
export const job = (box, code, script, ...flags) => box.exits(code, ...JOB, ...box.agent(script).flags, ...flags);

/** Shell that writes its pid to `held` in the sandbox, then waits until `go` is there or the sandbox is gone. */
export const hold = ({ root }) =>
  `echo $$ > ${root}/held; while [ -d ${root} ] && [ ! -e ${root}/go ]; do sleep 0.05; done`;
export const held = async (box) => Number(await eventually("a process to hold", () => box.read("../held")));
export const release = (box) => box.write("../go", "");

export function isRunning(pid) {
  try {
    process.kill(Number(pid), 0);
    // Where nothing reaps orphans, a dead one keeps its pid.
    return process.platform !== "linux" || !/\) Z /.test(fs.readFileSync(`/proc/${Number(pid)}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** Starts a command with `--json`. `answer` gives its exit code beside what it printed. */
export function startJson(box, ...args) {
  const { child, ended } = box.start(["--json", ...args]);
  return { child, ended, answer: async () => ({ code: (await ended).code, ...JSON.parse((await ended).stdout) }) };
}

/** All of the owner's that Pawl must leave alone. */
export const ownersState = (box) => ({
  index: fs.readFileSync(join(box.project, ".git/index")).toString("hex"),
  config: box.read(".git/config"),
  head: box.read(".git/HEAD"),
  refs: box
    .git("for-each-ref")
    .split("\n")
    .filter((ref) => !ref.includes("/pawl/")),
  status: box.git("--no-optional-locks", "status", "--porcelain"),
  files: box.git("diff-index", "-p", "HEAD"),
});
