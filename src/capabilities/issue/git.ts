import type { Call, Reply } from "../../kernel/capability/call.ts";
import { SIZE } from "../../kernel/limits.ts";
import { clip } from "../../kernel/text.ts";
import type { Provider, Surroundings } from "../capability.ts";
import { withoutPassword } from "./address.ts";
import type { Comparison, Route } from "./case.ts";

/** `branch` has one name here and on the remote. `merge` and `merged` are about the one here, and reach no remote. */
export interface GitCall extends Call, Pick<Route, "remote" | "url" | "base"> {
  via: "git";
  does: "compare" | "push" | "tip" | "merge" | "merged";
  branch: string;
  commit: string;
}

const SHOWN_COMMITS = 20;

/** Nobody is there to answer a prompt. */
const UNATTENDED = {
  ...{ GIT_TERMINAL_PROMPT: "0", GIT_ASKPASS: "", SSH_ASKPASS_REQUIRE: "never", GCM_INTERACTIVE: "never" },
  LC_ALL: "C",
};

const OUTAGE =
  /could not resolve|(failed|unable|couldn't) (to )?connect|connection (refused|reset|closed|timed out)|timed out|unreachable|error: (5\d\d|429)|HTTP (5\d\d|429)|early EOF|empty reply|hung up unexpectedly/i;

class GitFailure extends Error {}

type RunGit = (...args: string[]) => Promise<string>;

function gitIn({ run }: Surroundings): RunGit {
  return async (...args) => {
    const argv = ["git", "-c", "core.hooksPath=/dev/null", "-c", "maintenance.auto=false", ...args];
    const { exitCode, stdout, stderr } = await run(argv, { env: UNATTENDED });
    if (exitCode === 0) return stdout.trim();
    const said = `${stdout}${stderr}`.trim().replace(/\b\w+:\/\/\S+/g, withoutPassword);
    throw new GitFailure(clip(said, SIZE.note));
  };
}

const FETCH = ["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--"];
const PUSH = ["push", "--porcelain", "--no-follow-tags", "--recurse-submodules=no", "--"];

function holds(git: RunGit, older: string, newer: string): Promise<boolean> {
  return git("merge-base", "--is-ancestor", older, newer).then(
    () => true,
    () => false,
  );
}

async function tipOf(git: RunGit, url: string, branch: string): Promise<string | null> {
  const rows = (await git("ls-remote", "--", url, `refs/heads/${branch}`)).split("\n").map((row) => row.split("\t"));
  return rows.find(([, ref]) => ref === `refs/heads/${branch}`)?.[0] ?? null;
}

async function compare(git: RunGit, url: string, { branch, base, commit }: GitCall): Promise<Comparison> {
  const [tip, baseTip] = [await tipOf(git, url, branch), await tipOf(git, url, base)];
  const isApart = tip !== null && !(await holds(git, tip, commit));
  if (isApart) await git(...FETCH, url, `refs/heads/${branch}`);
  const published = isApart ? [] : ["--remotes", tip, baseTip].filter((each) => each !== null);
  const range = isApart ? [tip, "--not", commit] : ["--ignore-missing", commit, "--not", ...published];
  const log = await git("log", "-z", "--no-show-signature", "--format=%h %B", `-${SHOWN_COMMITS}`, ...range, "--");
  const commits = log.split("\0").flatMap((row) => {
    const [id, message = ""] = row.split(/ (.*)/s);
    return id ? { id, message: clip(message.trim(), SIZE.objective) } : [];
  });
  const total = Number(await git("rev-list", "--count", ...range, "--"));
  return { commit, tip, isApart, commits, total, lacksBase: baseTip === null };
}

/** As the owner would add commits to the goal's branch. `fetch` moves it only forward, and not while it is checked out. */
async function merge(git: RunGit, { branch, commit }: GitCall): Promise<string> {
  const ours = await git("rev-parse", "--verify", `refs/heads/${branch}`);
  if (await holds(git, commit, ours)) return ours;
  let merged = commit;
  if (!(await holds(git, ours, commit))) {
    const tree = await git("merge-tree", "--write-tree", "--name-only", ours, commit);
    merged = await git(
      "commit-tree",
      tree,
      "-p",
      ours,
      "-p",
      commit,
      "-m",
      `chore: merge what was pushed to ${branch}`,
    );
  }
  await git(...FETCH, ".", `${merged}:refs/heads/${branch}`);
  return merged;
}

async function carryOut(git: RunGit, call: GitCall): Promise<Omit<Reply, "status">> {
  const { does, remote, branch, commit } = call;
  if (does === "merge") return { output: await merge(git, call) };
  if (does === "merged") return { output: (await holds(git, commit, `refs/heads/${branch}`)) ? commit : "" };
  // By its address, so that no setting of the remote's, such as `mirror`, adds to what was approved.
  const url = await git("remote", "get-url", "--push", "--", remote);
  if (withoutPassword(url) !== call.url) throw new GitFailure(`The remote ${remote} has another address now.`);
  if (does === "compare") return { output: "", value: await compare(git, url, call) };
  if (does === "push") await git(...PUSH, url, `${commit}:refs/heads/${branch}`);
  return { output: does === "tip" ? ((await tipOf(git, url, branch)) ?? "") : "" };
}

export const git: Provider<GitCall> = {
  describe({ does, url, branch, commit }: GitCall): string {
    if (does === "merge") return `git merge ${commit} (${branch})`;
    if (does === "merged") return `git merge-base --is-ancestor ${commit} ${branch}`;
    return does === "push"
      ? `git push ${url} ${commit}:refs/heads/${branch}`
      : `git ls-remote ${url} refs/heads/${branch}`;
  },
  async call(call: GitCall, surroundings: Surroundings): Promise<Reply> {
    try {
      return { status: "ok", ...(await carryOut(gitIn(surroundings), call)) };
    } catch (error) {
      if (!(error instanceof GitFailure) || surroundings.signal.aborted) throw error;
      const isOutage = call.does !== "merge" && OUTAGE.test(error.message) && !error.message.includes("rejected]");
      return { status: isOutage ? "away" : "failed", output: error.message };
    }
  },
};
