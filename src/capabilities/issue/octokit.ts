import type { Octokit } from "@octokit/core";
import type { PaginateInterface } from "@octokit/plugin-paginate-rest";
import type { Reply } from "../../kernel/capability/call.ts";
import { MINUTE, SECOND } from "../../kernel/duration.ts";
import { SIZE } from "../../kernel/limits.ts";
import { clip } from "../../kernel/text.ts";
import { retryAfterMs } from "../../providers/response.ts";
import { replyToError, statusOfResponse } from "../calls/http.ts";

export type Client = Octokit & { paginate: PaginateInterface };

/** The ETag of each address that was read, or the status that refused it. An empty one means that it had none. */
export type Tags = Record<string, string | number>;

const MOST_REDIRECTS = 5;

/** The service leads where Pawl will not go. */
class Astray extends Error {}

/** Octokit would take the token to any address that a `Link` names, and repeat a write wherever it is redirected. */
function fetchWithin(api: string, tags: Tags): typeof fetch {
  return async (first, init) => {
    let url = new URL(String(first));
    for (let hops = 0; hops <= MOST_REDIRECTS && url.origin === new URL(api).origin; hops++) {
      const response = await fetch(url, { ...init, redirect: "manual" });
      const location = response.headers.get("location");
      if (response.ok) tags[url.href] = response.headers.get("etag") ?? "";
      if (response.status >= 400) tags[url.href] = response.status;
      if (!location || response.status < 300 || response.status >= 400) return response;
      await response.body?.cancel();
      url = new URL(location, url);
      if (init?.method !== "GET") break;
    }
    throw new Astray(`GitHub's answer leads to ${clip(url.href, SIZE.title)}, which Pawl does not follow.`);
  };
}

export async function connect(
  api: string,
  token: string | undefined,
  signal: AbortSignal,
  tags: Tags,
): Promise<Client> {
  const [{ Octokit }, { paginateRest }] = [
    await import("@octokit/core"),
    await import("@octokit/plugin-paginate-rest"),
  ];
  const request = { fetch: fetchWithin(api, tags), signal };
  const client = new (Octokit.plugin(paginateRest))({ baseUrl: api, auth: token, userAgent: "pawl", request });
  client.hook.after("request", ({ data }) => {
    // Octokit hands on a proxy's page, or a body that was cut off, as text.
    if (typeof data !== "object") throw new Error("The answer is not JSON.");
  });
  return client;
}

interface Refusal extends Error {
  response?: { status: number; headers: Record<string, string | undefined> };
}

export function statusOf(error: unknown): number | undefined {
  return (error as Refusal).response?.status;
}

/** When a rate limit ends, by the order that GitHub's docs give. Nothing for any other refusal. */
function limitedUntil(error: unknown, now: number): number | undefined {
  const { message, response } = error as Refusal;
  if (response?.status !== 403 && response?.status !== 429) return undefined;
  const { headers, status } = response;
  const [wait, reset] = [retryAfterMs(headers["retry-after"]), Number(headers["x-ratelimit-reset"])];
  if (wait !== null) return now + wait;
  if (headers["x-ratelimit-remaining"] === "0" && reset > 0) return reset * SECOND;
  return status === 429 || /rate limit|abuse detection/i.test(message) ? now + MINUTE : undefined;
}

/** The address is not there, or not for this token. Asking again at once would not help. */
export function isRefused(error: unknown): boolean {
  return statusOfResponse(statusOf(error) ?? 500, false) === "failed" && limitedUntil(error, 0) === undefined;
}

export function replyToFailure(error: unknown, writes: boolean): Reply {
  const { message, response, cause } = error as Refusal;
  if (cause instanceof Astray) return { status: "failed", output: cause.message };
  if (!response) return replyToError(error, writes);
  const [now, wait] = [Date.now(), retryAfterMs(response.headers["retry-after"])];
  const limit = limitedUntil(error, now);
  return {
    status: limit === undefined ? statusOfResponse(response.status, writes) : "away",
    output: `HTTP ${response.status}: ${clip(message, SIZE.title)}`,
    retryAt: limit ?? (wait === null ? undefined : now + wait),
  };
}

async function answersAsBefore(client: Client, url: string, tag: Tags[string]): Promise<boolean> {
  const [headers, expected] = typeof tag === "string" ? [{ "if-none-match": tag }, 304] : [{}, tag];
  try {
    await client.request({ method: "GET", url, headers });
    return false;
  } catch (error) {
    if (!isRefused(error)) throw error;
    return statusOf(error) === expected;
  }
}

/** Whether every address answers as it did. A 304 costs nothing of the rate limit. */
export async function isUnchanged(client: Client, tags: Tags): Promise<boolean> {
  if (Object.values(tags).includes("")) return false;
  for (const [url, tag] of Object.entries(tags)) if (!(await answersAsBefore(client, url, tag))) return false;
  return true;
}
