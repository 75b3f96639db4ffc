import { apiFor, type IssueAddress, issueAt } from "../../capabilities/issue/address.ts";
import { type Case, type CaseView, newCase } from "../../capabilities/issue/case.ts";
import { issue } from "../../capabilities/issue/issue.ts";
import type { Proposed } from "../../capabilities/issue/move.ts";
import { rerouted } from "../../capabilities/issue/step.ts";
import { MINUTE } from "../../kernel/duration.ts";
import { badInput } from "../../kernel/errors.ts";
import { type Goal, isFinished } from "../../kernel/goal.ts";
import { SIZE } from "../../kernel/limits.ts";
import { consult } from "../../operations/capability/consult.ts";
import type { Context } from "../../operations/context.ts";
import { duration, given, id, listOrNone, optional, repeated, text } from "../../operations/fields.ts";
import { defineOperation, type Parsed } from "../../operations/operation.ts";
import { repositoryOf } from "../../operations/site.ts";
import { proposeCheck, requireCommit } from "../../runner/first-hour.ts";
import type { Run } from "../../runner/run-state.ts";
import { earlierGoals } from "../earlier-goals.ts";
import { PACK_RUN, type PackRun, packFields, runPack } from "../run-pack.ts";
import { commitsFixing, routeFor, tokenFor, USUAL_TOKENS } from "./settings.ts";
import { type IssueJson, issueJson } from "./show.ts";

// The goal's commits are pushed, so it never starts from work that the owner has not committed.
const { with_uncommitted: _withUncommitted, ...shared } = packFields;

const fields = {
  url: text("URL", "The issue's address", SIZE.path),
  remote: optional(text("NAME", "The git remote to push to, which may be your fork (default origin)", SIZE.title)),
  base: optional(text("BRANCH", "The branch that the pull request goes into (default: the current one)", SIZE.title)),
  token_env: optional(text("NAME", "The variable with the token (default GITHUB_TOKEN or GH_TOKEN)", SIZE.title)),
  api_url: optional(text("URL", "The API's address (default: from the issue's)", SIZE.path)),
  trust: repeated(id("LOGIN", "Someone whose comments become todos, beside the repository's own people")),
  every: optional(duration("How often the pull request is looked at (default 5m)")),
  ...shared,
  id: optional(id("ID", "The goal's name (default: issue-NUMBER)")),
};
type Input = Parsed<typeof fields>;

const caseOf = ({ capability }: Goal): Case => capability?.data as Case;

/** Gives a goal that is under way the flags that were given again. */
async function amend(context: Context, goal: Goal, address: IssueAddress, input: Input): Promise<void> {
  const { api, route: old } = caseOf(goal);
  const anew = `Leave the flag out, or begin again after: pawl goal cancel ${goal.id}`;
  if (apiFor(address, input.api_url ?? api.url) !== api.url || (input.token_env ?? api.token) !== api.token)
    throw badInput("bad_usage", `${goal.id} keeps the API and the token's variable that it began with.`, anew);
  const isRouted = input.remote !== undefined || input.base !== undefined;
  const repo = repositoryOf(context, goal.project);
  const route = isRouted ? await routeFor(repo, input.remote ?? old.remote, input.base ?? old.base) : old;
  const changes = given({ everyMs: input.every, trusted: listOrNone(input.trust) });
  const propose = (view: CaseView): Proposed | undefined => {
    const isSame = JSON.stringify(route) === JSON.stringify(view.data.route);
    const moved = isSame ? {} : rerouted(view, route);
    if (!moved)
      throw badInput("bad_usage", `The fix of ${goal.id} has been sent, so it keeps its remote and base.`, anew);
    const data = { ...(moved.data ?? view.data), ...changes };
    if (!data.pull && JSON.stringify(data) === JSON.stringify(view.data)) return undefined;
    // The next step proposes its monitors anew, from these settings, so the pull request is read at once.
    return { ...moved, data: { ...data, awaited: [] }, withdrawn: [...(moved.withdrawn ?? []), ...view.monitors] };
  };
  await consult(context, goal.id, { propose });
}

async function begin(run: Run, project: string, address: IssueAddress, input: Input): Promise<Case> {
  const { context } = run;
  const url = apiFor(address, input.api_url);
  const api = { url, token: tokenFor(context.env, url, input) };
  await requireCommit(run, project);
  const repo = repositoryOf(context, project);
  const route = await routeFor(repo, input.remote ?? "origin", input.base);
  const watching = { everyMs: input.every ?? 5 * MINUTE, trusted: listOrNone(input.trust) ?? [] };
  return newCase({ issue: address, api, route, ...watching, fixedBy: await commitsFixing(repo, address) });
}

async function checksFor(run: Run, project: string, { check, end_check }: Input): Promise<string[] | undefined> {
  if (!check && !end_check) return [await proposeCheck(run, project, { isRequired: true })];
  if (listOrNone(check)?.length || listOrNone(end_check)?.length) return check;
  throw badInput(
    "check_needed",
    "An issue is reproduced by a test, so a check must run the tests.",
    "Add --check COMMAND.",
  );
}

export const issueFix = defineOperation({
  ...PACK_RUN,
  summary: "Reproduce a GitHub issue, fix it, offer a pull request, and answer its CI and reviews",
  fields,
  positional: ["url"],
  example: 'pawl issue fix https://github.com/acme/shop/issues/12 --check "npm test"',
  async run(context: Context, input: Input): Promise<PackRun & IssueJson> {
    const asked = issueAt(input.url);
    const ran = await runPack(context, input, issue, async (run) => {
      const isSame = (goal: Goal): boolean => caseOf(goal).issue.url.toLowerCase() === asked.url.toLowerCase();
      const { project, earlier } = await earlierGoals(context, issue.name, input.id, isSame);
      if (earlier && !isFinished(earlier)) await amend(run.context, earlier, asked, input);
      const data = earlier ? caseOf(earlier) : await begin(run, project, asked, input);
      const { url, repo, number } = data.issue;
      return {
        ...{ name: `issue-${number}`, objective: `Fix issue ${number} of ${repo}`, same: url, data },
        criterion: "The pull request is merged",
        isPushed: true,
        credentials: [...new Set([data.api.token, ...USUAL_TOKENS])],
        flags: earlier ? {} : { check: await checksFor(run, project, input) },
      };
    });
    return { ...ran, ...(await issueJson({ ...context, goal: ran.goal })) };
  },
});
