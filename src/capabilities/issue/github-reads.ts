import { SIZE } from "../../kernel/limits.ts";
import { tidied } from "../../kernel/text.ts";
import { lines } from "../../views/layout.ts";
import type { Pull, PullState, Remark, Report } from "./case.ts";
import { type Client, limitedUntil, statusOf } from "./octokit.ts";
import { digestOf } from "./reproduction.ts";

const MOST_PAGES = 30;
const BODY = 20_000;
const COMMENT = 4_000;
/** Of a long thread, this many comments are kept from each end. */
const ENDS = 25;
const FAILED = ["failure", "timed_out", "startup_failure", "error"];

export type Place = { owner: string; repo: string };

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

const loginOf = (user: { login?: string } | null): string => tidied(user?.login, SIZE.id) || "ghost";
const repoOf = (link: string): string => new URL(link).pathname.split("/").slice(1, 3).join("/");
const stateOf = (state: string, mergedAt?: string | null): PullState =>
  mergedAt ? "merged" : state === "open" ? "open" : "closed";

/** Nothing if it is a pull request, which GitHub also serves as an issue. */
export async function readIssue(client: Client, asked: Place, number: number): Promise<Report | undefined> {
  const { data } = await client.request("GET /repos/{owner}/{repo}/issues/{issue_number}", {
    ...asked,
    issue_number: number,
  });
  if (data.pull_request) return undefined;
  const repo = repoOf(data.html_url);
  const at = { ...placeOf(repo), issue_number: data.number, per_page: 100 };
  const all = await client.paginate("GET /repos/{owner}/{repo}/issues/{issue_number}/comments", at, bounded());
  const events = await client.paginate("GET /repos/{owner}/{repo}/issues/{issue_number}/timeline", at, bounded());
  const comments = all.filter((_, i) => i < ENDS || i >= all.length - ENDS);
  const pulls = events.flatMap((event) => {
    const source = event.event === "cross-referenced" && "source" in event ? event.source.issue : undefined;
    if (!source?.pull_request) return [];
    const url = tidied(source.html_url, SIZE.title);
    return { url, repo: repoOf(url), state: stateOf(source.state, source.pull_request.merged_at) };
  });
  const amountOf = (name: string): number => events.filter(({ event }) => event === name).length;
  return {
    ...{ url: data.html_url, repo, number: data.number, isClosed: data.state === "closed" },
    ...{ title: tidied(data.title, SIZE.title), body: tidied(data.body, BODY) },
    comments: comments.map(({ user, body }) => ({ who: loginOf(user), text: tidied(body, COMMENT) })),
    commentsLeftOut: Math.max(all.length, data.comments || 0) - comments.length,
    ...{ pulls: pulls.slice(-SIZE.list), isLinked: amountOf("connected") > amountOf("disconnected") },
  };
}

export function pullOf(pull: {
  number: number;
  html_url: string;
  state: string;
  merged_at: string | null;
  head: { sha: string };
}): Pull {
  return { number: pull.number, url: pull.html_url, state: stateOf(pull.state, pull.merged_at), head: pull.head.sha };
}

interface Said {
  id: number | bigint;
  user: { login?: string } | null;
  body?: string;
  html_url: string;
  author_association?: string;
}

/** Reviews, comments on lines and comments in the conversation. A review that is not submitted yet is left out. */
export async function readRemarks(client: Client, place: Place, number: number): Promise<Remark[]> {
  const [pull, issue] = [
    { ...place, pull_number: number, per_page: 100 },
    { ...place, issue_number: number, per_page: 100 },
  ];
  const reviews = await client.paginate("GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews", pull, bounded());
  const onLines = await client.paginate("GET /repos/{owner}/{repo}/pulls/{pull_number}/comments", pull, bounded());
  const talk = await client.paginate("GET /repos/{owner}/{repo}/issues/{issue_number}/comments", issue, bounded());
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

/** What has failed on a commit, as a check run or a status. One name counts once, however often it is run again. */
export async function readFailures(client: Client, place: Place, ref: string, seen: Set<string>): Promise<Remark[]> {
  const found = new Map<string, Remark>();
  const idOf = (name: string): string => `ci-${ref.slice(0, 12)}-${digestOf(name)}`;
  const add = (name: string, url: string | null, ...text: (string | null | string[])[]): void => {
    const said = { who: tidied(name, SIZE.title), text: tidied(lines(text), 2 * COMMENT), url: tidied(url, SIZE.path) };
    found.set(idOf(name), { id: idOf(name), kind: "ci", where: ref, ...said });
  };
  // A token that may not read CI must not end the watch for reviews and the merge.
  const unlessForbidden = (error: unknown): [] => {
    if (statusOf(error) !== 403 || limitedUntil(error, 0) !== undefined) throw error;
    const text = "The token may not read all of CI, so a failure there can go unseen.";
    found.set("notice-ci", { id: "notice-ci", kind: "notice", who: "GitHub", text });
    return [];
  };
  const at = { ...place, ref, per_page: 100 };
  const runs = await client
    .paginate("GET /repos/{owner}/{repo}/commits/{ref}/check-runs", at, bounded())
    .catch(unlessForbidden);
  for (const { id, name, conclusion, html_url, output } of runs) {
    if (!FAILED.includes(conclusion ?? "") || seen.has(idOf(name))) continue;
    const route = "GET /repos/{owner}/{repo}/check-runs/{check_run_id}/annotations";
    const notes =
      output.annotations_count > 0 ? (await client.request(route, { ...place, check_run_id: id })).data : [];
    const places = notes.map(({ path, start_line, message }) => `${path}:${start_line}: ${message}`);
    add(name, html_url, conclusion, output.title, output.summary, places, output.text);
  }
  const statuses = await client
    .paginate("GET /repos/{owner}/{repo}/commits/{ref}/statuses", at, bounded())
    .catch(unlessForbidden);
  // The newest come first, and only a context's newest counts.
  for (const status of new Map(statuses.toReversed().map((each) => [each.context, each])).values())
    if (FAILED.includes(status.state)) add(status.context, status.target_url, status.state, status.description);
  return [...found.values()];
}
