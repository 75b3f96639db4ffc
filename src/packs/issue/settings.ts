import { type IssueAddress, ownerOfRemote, PUBLIC_API, withoutPassword } from "../../capabilities/issue/address.ts";
import type { Route } from "../../capabilities/issue/case.ts";
import { closedBy, referenceTo } from "../../capabilities/issue/references.ts";
import { badInput } from "../../kernel/errors.ts";
import { quoted, shellWord } from "../../kernel/text.ts";
import type { Env } from "../../providers/environment.ts";
import type { Repository } from "../../providers/git/repository.ts";
import { line } from "../../views/plain.ts";

export const USUAL_TOKENS = ["GITHUB_TOKEN", "GH_TOKEN"] as const;

/** The token's variable. A pasted link alone sends it to GitHub's own API and to no other. */
export function tokenFor(env: Env, api: string, named: { token_env?: string; api_url?: string }): string {
  if (api !== PUBLIC_API && named.token_env === undefined && named.api_url === undefined)
    throw badInput(
      "unknown_host",
      `${new URL(api).host} is not github.com, so Pawl sends it no token unasked.`,
      "If it is your GitHub Enterprise, name the variable with its token: --token-env NAME",
    );
  const name = named.token_env ?? USUAL_TOKENS.find((each) => env[each]) ?? USUAL_TOKENS[0];
  if (env[name]) return name;
  throw badInput(
    "no_token",
    // What was given may be the token itself.
    named.token_env ? "The variable that --token-env names is not set." : "Neither GITHUB_TOKEN nor GH_TOKEN is set.",
    "Set it to a token that may read the issue and open a pull request.",
  );
}

export async function routeFor(repo: Repository, remote: string, named: string | undefined): Promise<Route> {
  const url = await repo.git.ask(["remote", "get-url", "--push", "--", remote]);
  if (!url)
    throw badInput(
      "no_remote",
      `The project has no remote ${quoted(remote)} to push the fix to.`,
      `Name another with --remote, or add it: git remote add ${shellWord(remote)} URL`,
    );
  const base = named ?? (await repo.currentBranch());
  if (base === null || (await repo.git.ask(["check-ref-format", `refs/heads/${base}`])) === undefined)
    throw badInput("bad_value", "The pull request has no branch to go into.", "Name one with: --base BRANCH");
  // `insteadOf` may have rewritten the address into one that names nobody.
  const written = await repo.git.ask(["config", "--get", `remote.${remote}.url`]);
  return { remote, url: withoutPassword(url), owner: ownerOfRemote(url) ?? ownerOfRemote(written ?? "") ?? null, base };
}

/** The latest commits under HEAD whose messages would close the issue. */
export async function commitsFixing(repo: Repository, issue: IssueAddress): Promise<string[]> {
  const mentions = ["-i", "-E", `--grep=(#|gh-|/issues/)${issue.number}([^0-9]|$)`, "-100"];
  const commits = await repo.git.list([
    "log",
    "-z",
    "--no-show-signature",
    "--format=%h %B",
    ...mentions,
    "HEAD",
    "--",
  ]);
  const fixing = commits.filter((commit) => closedBy(commit, issue.repo).includes(referenceTo(issue)));
  return fixing.slice(0, 5).map((commit) => line(commit.split("\n")[0] ?? "", 100));
}
