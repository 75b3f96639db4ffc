import type { Call, Reply } from "../../kernel/call.ts";
import { messageOf } from "../../kernel/errors.ts";
import { SIZE } from "../../kernel/limits.ts";
import type { Provider, Surroundings } from "../capability.ts";
import type { Pull, Remark } from "./case.ts";
import { placeOf, pullOf, readFailures, readIssue, readRemarks } from "./github-reads.ts";
import { type Client, connect, isUnchanged, replyToFailure, statusOf, type Tags } from "./octokit.ts";

export type GitHubRequest =
  | { does: "read"; number: number }
  | { does: "open"; head: string; base: string; title: string; body: string }
  | { does: "find"; head: string; base: string; commit: string }
  /** It answers once the pull request differs from `known`, or has a remark that is not `seen`. CI is read for `commit`. */
  | { does: "watch"; known: Pull; commit: string | null; seen: string[] };

/** `url` is the API's. */
export type GitHubCall = Call & { via: "github"; url: string; repo: string } & GitHubRequest;

export interface Watched {
  pull: Pull;
  remarks: Remark[];
}

type Doing<Does> = Extract<GitHubCall, { does: Does }>;

async function open(client: Client, { repo, head, base, title, body }: Doing<"open">): Promise<Reply> {
  try {
    const { data } = await client.request("POST /repos/{owner}/{repo}/pulls", {
      ...placeOf(repo),
      head,
      base,
      title,
      body,
    });
    return { status: "ok", output: data.html_url };
  } catch (error) {
    // This is how GitHub refuses a second copy. Reading back then finds the first.
    if (statusOf(error) !== 422 || !/pull request already exists/i.test(messageOf(error))) throw error;
    return { status: "ok", output: messageOf(error) };
  }
}

async function find(client: Client, { repo, head, base, commit }: Doing<"find">): Promise<Reply> {
  const wanted = { ...placeOf(repo), head, base, state: "all", per_page: 100 } as const;
  const pulls = (await client.request("GET /repos/{owner}/{repo}/pulls", wanted)).data.map(pullOf);
  // One that was closed long ago may have had a branch of the same name.
  const pull = pulls.find(({ state }) => state === "open") ?? pulls.find((each) => each.head === commit);
  return pull ? { status: "ok", output: pull.url, value: pull } : { status: "pending", output: "" };
}

async function watch(client: Client, call: Doing<"watch">, last: Reply | null, tags: Tags): Promise<Reply> {
  const { known, commit } = call;
  if (last && (await isUnchanged(client, last.value as Tags))) return last;
  const [place, seen] = [placeOf(call.repo), new Set(call.seen)];
  const route = "GET /repos/{owner}/{repo}/pulls/{pull_number}";
  const pull = pullOf((await client.request(route, { ...place, pull_number: known.number })).data);
  const all = pull.state === "open" ? await readRemarks(client, place, known.number) : [];
  if (pull.state === "open" && pull.head === commit) all.unshift(...(await readFailures(client, place, commit, seen)));
  const remarks = all.filter(({ id }) => !seen.has(id)).slice(0, SIZE.list);
  const isQuiet = pull.state === "open" && pull.head === known.head && remarks.length === 0;
  const value: Watched = { pull, remarks };
  return isQuiet ? { status: "pending", output: pull.url, value: tags } : { status: "ok", output: pull.url, value };
}

export const github: Provider<GitHubCall> = {
  describe(call: GitHubCall): string {
    const at = `${call.url}/repos/${call.repo}`;
    if (call.does === "read") return `GET ${at}/issues/${call.number}`;
    if (call.does === "watch") return `GET ${at}/pulls/${call.known.number}`;
    if (call.does === "find") return `GET ${at}/pulls?head=${call.head}&base=${call.base}&state=all`;
    const fields = (["head", "base", "title"] as const).map((key) => `${key}: ${call[key]}`);
    return [`POST ${at}/pulls`, ...fields, "", call.body].join("\n");
  },
  async call(call: GitHubCall, { secrets, signal, writes, last }: Surroundings): Promise<Reply> {
    const tags: Tags = {};
    const client = await connect(call.url, Object.values(secrets)[0], signal, tags);
    try {
      if (call.does === "open") return await open(client, call);
      if (call.does === "find") return await find(client, call);
      if (call.does === "watch") return await watch(client, call, last, tags);
      const report = await readIssue(client, placeOf(call.repo), call.number);
      if (report) return { status: "ok", output: report.url, value: report };
      return { status: "failed", output: "It is a pull request, not an issue." };
    } catch (error) {
      return replyToFailure(error, writes);
    }
  },
};
