import type { Call, Reply } from "../../kernel/capability/call.ts";
import { messageOf } from "../../kernel/errors.ts";
import { SIZE } from "../../kernel/limits.ts";
import type { Provider, Surroundings } from "../capability.ts";
import type { Pull, Remark } from "./case.ts";
import { placeOf, pullOf, readFailures, readIssue, readRemarks, sparing } from "./github-reads.ts";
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

const UNSEEN: Remark = {
  ...{ id: "notice", kind: "notice", who: "GitHub" },
  text: "Part of the CI or the reviews cannot be read with this token, so feedback can go unseen.",
};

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
    return { status: "ok", output: data.html_url, value: data.number };
  } catch (error) {
    // This is how GitHub refuses a second copy. Reading back then finds the first.
    if (statusOf(error) !== 422 || !/pull request already exists/i.test(messageOf(error))) throw error;
    return { status: "ok", output: messageOf(error) };
  }
}

async function readPull(client: Client, repo: string, pull_number: number): Promise<Pull> {
  const route = "GET /repos/{owner}/{repo}/pulls/{pull_number}";
  return pullOf((await client.request(route, { ...placeOf(repo), pull_number })).data);
}

/** GitHub lists every pull request for a filter that it does not take, so the branch is compared here too. */
async function search(client: Client, { repo, head, base, commit }: Doing<"find">): Promise<Pull | undefined> {
  const wanted = { ...placeOf(repo), head, base, state: "all", per_page: 100 } as const;
  const { data } = await client.request("GET /repos/{owner}/{repo}/pulls", wanted);
  const pulls = data.filter((each) => each.head.ref === head.split(":").at(-1)).map(pullOf);
  // One that was closed long ago may have had a branch of the same name.
  return pulls.find(({ state }) => state === "open") ?? pulls.find((each) => each.head === commit);
}

/** By the number that opening it gave, or by its branch if that answer was lost. */
async function find(client: Client, call: Doing<"find">, sent: Reply | null): Promise<Reply> {
  const number = sent?.value;
  const pull = await (typeof number === "number" ? readPull(client, call.repo, number) : search(client, call));
  return pull ? { status: "ok", output: pull.url, value: pull } : { status: "pending", output: "" };
}

async function watch(client: Client, call: Doing<"watch">, last: Reply | null, tags: Tags): Promise<Reply> {
  const { repo, known, commit } = call;
  if (last && (await isUnchanged(client, last.value as Tags))) return last;
  const [place, seen, all] = [placeOf(repo), new Set(call.seen), new Set<Remark>()];
  const pull = await readPull(client, repo, known.number);
  if (pull.state === "open") {
    // A list that is refused must not end the watch for the others and the merge.
    const spare = sparing(() => all.add(UNSEEN));
    const failures = pull.head === commit ? await readFailures(client, { ...place, ref: commit }, seen, spare) : [];
    for (const remark of [...failures, ...(await readRemarks(client, place, known.number, spare))]) all.add(remark);
  }
  const remarks = [...all].filter(({ id }) => !seen.has(id)).slice(0, SIZE.list);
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
      if (call.does === "find") return await find(client, call, last);
      if (call.does === "watch") return await watch(client, call, last, tags);
      const report = await readIssue(client, call.repo, call.number);
      if (report) return { status: "ok", output: report.url, value: report };
      return { status: "failed", output: "It is a pull request, not an issue." };
    } catch (error) {
      return replyToFailure(error, writes);
    }
  },
};
