import { SIZE } from "../../kernel/limits.ts";
import { tidied } from "../../kernel/text.ts";
import { type Lines, lines } from "../../views/layout.ts";
import type { IssueAddress } from "./address.ts";
import type { Pull, PullState, Remark, Report } from "./case.ts";
import { type Client, isRefused } from "./octokit.ts";
import { referencesIn, referenceTo } from "./references.ts";
import { digestOf } from "./reproduction.ts";

const MOST_PAGES = 30;
const BODY = 20_000;
const COMMENT = 4_000;
/** Of a long thread, this many comments are kept from each end. */
const ENDS = 25;
const FAILED = ["failure", "timed_out", "startup_failure", "error"];

type Place = { owner: string; repo: string };
type Commit = Place & { ref: string };

export function placeOf(name: string): Place {
  const [owner = "", repo = ""] = name.split("/");
  return { owner, repo };
}

/** Has `paginate` stop, however many pages a service claims to have. */
function bounded(): <Item>(response: { data: Item[] }, done: () => void) => Item[] {
  let pages = 0;
  return ({ data }, done) => {
    if (++pages >= MOST_PAGES) done();
    return data;
  };
}

/** For a list that the work can go on without, as when the token may not read it. */
type Spare = (error: unknown) => undefined;

export function sparing(note?: () => void): Spare {
  return (error) => {
    if (!isRefused(error)) throw error;
    note?.();
  };
}

const loginOf = (user: { login?: string } | null): string => tidied(user?.login, SIZE.id) || "ghost";
const repoOf = (link: string): string | undefined => /(?<![^/])([^/]+\/[^/]+)\/(?:issues|pull)\/\d+$/.exec(link)?.[1];

function stateOf(pull: { state: string; merged?: boolean; merged_at?: string | null }): PullState {
  return pull.merged || pull.merged_at ? "merged" : pull.state === "open" ? "open" : "closed";
}

/** The timeline lacks a pull request that is very new, or that the token may not see there. So the latest are read too. */
async function readPulls(client: Client, issue: IssueAddress): Promise<Pick<Report, "pulls" | "isLinked">> {
  const [{ repo, number }, at] = [issue, { ...placeOf(issue.repo), per_page: 100 }];
  const events = await client
    .paginate("GET /repos/{owner}/{repo}/issues/{issue_number}/timeline", { ...at, issue_number: number }, bounded())
    .catch(sparing());
  const latest = await client.request("GET /repos/{owner}/{repo}/pulls", { ...at, state: "all" }).catch(sparing());
  const crossed = (events ?? []).flatMap((event) => {
    const source = event.event === "cross-referenced" && "source" in event ? event.source.issue : undefined;
    // Other repositories' pull requests often merely mention an issue.
    const isHere = source?.pull_request && (repoOf(source.html_url) ?? repo).toLowerCase() === repo.toLowerCase();
    return isHere ? { ...source, merged_at: source.pull_request?.merged_at } : [];
  });
  const listed = (latest?.data ?? []).filter(({ title, body }) =>
    referencesIn(lines(title, body), repo).some(({ to }) => to === referenceTo(issue)),
  );
  const pulls = [...crossed, ...listed].map((pull) => ({
    url: tidied(pull.html_url, SIZE.title),
    state: stateOf(pull),
  }));
  const amountOf = (name: string): number => events?.filter(({ event }) => event === name).length ?? 0;
  return { pulls: pulls.slice(-SIZE.list), isLinked: amountOf("connected") > amountOf("disconnected") };
}

/** Nothing if it is a pull request, which GitHub also serves as an issue. */
export async function readIssue(client: Client, repo: string, number: number): Promise<Report | undefined> {
  const route = "GET /repos/{owner}/{repo}/issues/{issue_number}";
  const { data } = await client.request(route, { ...placeOf(repo), issue_number: number });
  if (data.pull_request) return undefined;
  const url = tidied(data.html_url, SIZE.path);
  const address = { url, repo: repoOf(url) ?? repo, number: data.number };
  const at = { ...placeOf(address.repo), issue_number: address.number, per_page: 100 };
  const thread = client.paginate("GET /repos/{owner}/{repo}/issues/{issue_number}/comments", at, bounded());
  const all = (await (data.comments ? thread : thread.catch(sparing()))) ?? [];
  const comments = all.filter((_, i) => i < ENDS || i >= all.length - ENDS);
  return {
    ...{ ...address, isClosed: data.state === "closed" },
    ...{ title: tidied(data.title, SIZE.title), body: tidied(data.body, BODY) },
    comments: comments.map(({ user, body }) => ({ who: loginOf(user), text: tidied(body, COMMENT) })),
    commentsLeftOut: Math.max(all.length, data.comments || 0) - comments.length,
    ...(await readPulls(client, address)),
  };
}

export function pullOf(pull: { number: number; html_url: string; state: string; head: { sha: string } }): Pull {
  return { number: pull.number, url: pull.html_url, state: stateOf(pull), head: pull.head.sha };
}

interface Said {
  id: number | bigint;
  user: { login?: string } | null;
  body?: string;
  html_url: string;
  author_association?: string;
}

/** Reviews, comments on lines and comments in the conversation. A review that is not submitted yet is left out. */
export async function readRemarks(client: Client, place: Place, number: number, spare: Spare): Promise<Remark[]> {
  const pull = { ...place, pull_number: number, per_page: 100 };
  const issue = { ...place, issue_number: number, per_page: 100 };
  const [reviews = [], onLines = [], talk = []] = [
    await client.paginate("GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews", pull, bounded()).catch(spare),
    await client.paginate("GET /repos/{owner}/{repo}/pulls/{pull_number}/comments", pull, bounded()).catch(spare),
    await client.paginate("GET /repos/{owner}/{repo}/issues/{issue_number}/comments", issue, bounded()).catch(spare),
  ];
  const drafts = reviews.filter(({ state }) => state === "PENDING").map(({ id }) => id);
  const remark = (prefix: string, kind: Remark["kind"], said: Said): Remark => ({
    ...{ id: `${prefix}-${String(said.id).padStart(12, "0")}`, kind, who: loginOf(said.user) },
    ...{ text: tidied(said.body, COMMENT), url: said.html_url, association: said.author_association },
  });
  return [
    ...reviews
      .filter(({ id }) => !drafts.includes(id))
      .map((review) => ({ ...remark("review", "review", review), state: review.state })),
    ...onLines
      .filter((comment) => !drafts.some((id) => id === comment.pull_request_review_id))
      .map((comment) => ({
        ...remark("line", "review", comment),
        where: tidied([comment.path, comment.line ?? comment.original_line].filter(Boolean).join(":"), SIZE.path),
      })),
    ...talk.map((comment) => remark("comment", "comment", comment)),
  ];
}

type Status = { context: string; state: string; description: string | null; target_url: string | null };

/** The newest of each context. A server may give them combined, or only as a history with the newest first. */
async function readStatuses(client: Client, commit: Commit, spare: Spare): Promise<Status[]> {
  const at = { ...commit, per_page: 100 };
  const combined = await client.request("GET /repos/{owner}/{repo}/commits/{ref}/status", at).catch(sparing());
  if (combined) return combined.data.statuses ?? [];
  const all = await client.paginate("GET /repos/{owner}/{repo}/commits/{ref}/statuses", at, bounded()).catch(spare);
  return [...new Map(all?.toReversed().map((each) => [each.context, each])).values()];
}

/** What has failed on a commit, as a check run or a status. One name counts once, however often it is run again. */
export async function readFailures(client: Client, commit: Commit, seen: Set<string>, spare: Spare): Promise<Remark[]> {
  const [{ ref, ...place }, at] = [commit, { ...commit, per_page: 100 }];
  const found = new Map<string, Remark>();
  const idOf = (name: string): string => `ci-${ref.slice(0, 12)}-${digestOf(name)}`;
  const add = (name: string, url: string | null, ...text: Lines): void => {
    const said = { who: tidied(name, SIZE.title), text: tidied(lines(text), 2 * COMMENT), url: tidied(url, SIZE.path) };
    found.set(idOf(name), { id: idOf(name), kind: "ci", where: ref, ...said });
  };
  const runs = await client.paginate("GET /repos/{owner}/{repo}/commits/{ref}/check-runs", at, bounded()).catch(spare);
  for (const { id, name, conclusion, html_url, output } of runs ?? []) {
    if (!FAILED.includes(conclusion ?? "") || seen.has(idOf(name))) continue;
    const route = "GET /repos/{owner}/{repo}/check-runs/{check_run_id}/annotations";
    const notes = output?.annotations_count
      ? await client.request(route, { ...place, check_run_id: id }).catch(sparing())
      : undefined;
    const places = notes?.data.map(({ path, start_line, message }) => `${path}:${start_line}: ${message}`);
    add(name, html_url, conclusion, output?.title, output?.summary, places, output?.text);
  }
  for (const { context, target_url, state, description } of await readStatuses(client, commit, spare))
    if (FAILED.includes(state)) add(context, target_url, state, description);
  return [...found.values()];
}
