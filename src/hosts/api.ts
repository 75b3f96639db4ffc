import { setTimeout as sleep } from "node:timers/promises";
import { formatDuration, SECOND } from "../kernel/duration.ts";
import { messageOf } from "../kernel/errors.ts";
import type { HostEnd, HostReport } from "../kernel/host-report.ts";
import { SIZE } from "../kernel/limits.ts";
import { clip, oneLine } from "../kernel/text.ts";
import { NO_USAGE } from "../kernel/turn.ts";
import { masked } from "../providers/masking.ts";
import { APICallError, type Format, request } from "./api-request.ts";
import { type ApiTarget, apiTarget } from "./api-target.ts";
import type { Host, HostJob } from "./host.ts";
import { type HostLog, openHostLog } from "./host-log.ts";
import { failed, outage } from "./launch.ts";
import { TOO_LARGE } from "./result.ts";

/** Enough for a blip. Any longer wait is the caller's. */
const RETRY_DELAYS_MS = [250, SECOND];
const RETRYING_MS = 15 * SECOND;

/** An answer is escaped within its response, and may follow the model's thinking. */
const RESPONSE_BYTES = 8 * SIZE.resultBytes;

const LOOSER: Partial<Record<Format, Format>> = { schema: "json", json: "text" };
const BAD_FORMAT = /response_format|text\.format|json[_ ](schema|object|output|mode)|structured output/i;
const NO_CREDIT = /insufficient_quota|spend_limit|credit.balance|API usage limits|Arrearage/i;

function ended(end: HostEnd): HostReport {
  return { end, usage: NO_USAGE, denied: [] };
}

/** A server may repeat the key, and masking by environment passes over a short one. */
function keyless(text: string, { key }: ApiTarget): string {
  return key.length < 4 ? text : text.replaceAll(key, "[key]");
}

/** Headers are not logged. A redirect is not followed, since it would take the key along. */
function loggedFetch(target: ApiTarget, log: HostLog, signal: AbortSignal): typeof fetch {
  const note = (text: string): void => log.add(Buffer.from(`${keyless(text, target)}\n`), "stdout");
  return async (url, init) => {
    note(`POST ${url}\n${init?.body}`);
    const response = await fetch(url, { ...init, signal, redirect: "manual" });
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > RESPONSE_BYTES) throw TOO_LARGE;
      chunks.push(chunk);
    }
    const body = Buffer.concat(chunks).toString();
    note(`${response.status}\n${body}`);
    return new Response(body || null, response);
  };
}

/** `Retry-After` is a number of seconds or a date. */
function retryAtOf(after = ""): number | null {
  return /^\d{1,8}(\.\d+)?$/.test(after) ? Date.now() + Math.ceil(Number(after) * SECOND) : Date.parse(after) || null;
}

function endOf(error: APICallError | undefined, said: string, { keyName, model, url }: ApiTarget): HostEnd {
  const status = error?.statusCode;
  if (!error || !status) return outage(`The api host cannot reach ${url}.`, said);
  if (status === 402 || NO_CREDIT.test(error.responseBody ?? ""))
    return failed("The api host's account has no credit.", said, true);
  if (status === 401 || status === 403) return failed(`The api host was refused access. Check ${keyName}.`, said, true);
  if (status === 429) return { kind: "rate_limited", retryAt: retryAtOf(error.responseHeaders?.["retry-after"]) };
  if (status >= 500 || status === 408) return outage(`The api host's service is failing (status ${status}).`, said);
  if (status < 400) return failed(`${url} answered, but not as a model's API does. See: pawl config`, said, true);
  if (status === 404) return failed(`The api host found no model ${model} at ${url}. See: pawl config`, said, true);
  return failed(`The api host's request was refused (status ${status}).`, said, true);
}

async function answer(target: ApiTarget, job: HostJob, log: HostLog): Promise<HostReport> {
  const signal = AbortSignal.any([job.signal, AbortSignal.timeout(Math.min(job.timeoutMs, 2 ** 31 - 1))]);
  const [delays, retryUntil] = [[...RETRY_DELAYS_MS], Date.now() + RETRYING_MS];
  let format: Format = "schema";
  while (!signal.aborted) {
    try {
      return await request(target, job, format, loggedFetch(target, log, signal));
    } catch (thrown) {
      if (thrown === TOO_LARGE) return ended(TOO_LARGE);
      if (signal.aborted) break;
      const error = APICallError.isInstance(thrown) ? thrown : undefined;
      const text = error?.responseBody || messageOf(thrown);
      const looser: Format | undefined = LOOSER[format];
      if (looser && [400, 422].includes(error?.statusCode ?? 0) && BAD_FORMAT.test(text)) {
        format = looser;
        continue;
      }
      const end = endOf(error, clip(oneLine(await masked(keyless(text, target), job.env)), SIZE.title), target);
      const delay = delays.shift();
      if (end.kind !== "failed" || !end.outage || !delay || Date.now() > retryUntil) return ended(end);
      await sleep(delay, undefined, { signal }).catch(() => undefined);
    }
  }
  if (job.signal.aborted) return ended({ kind: "interrupted", reason: "The request was stopped." });
  return ended(outage(`The api host got no answer in ${formatDuration(job.timeoutMs)}.`));
}

/** A model's API, with no agent around it. */
export const api: Host = {
  reportsCost: false,
  answersInFile: false,
  hasTools: false,
  async run(job: HostJob): Promise<HostReport> {
    if (!job.schema)
      return ended(failed("The api host has no tools, so it only drafts and verifies. Use another host.", "", true));
    const target = apiTarget(job.settings, job.env);
    if (typeof target === "string") return ended(failed(target, "", true));
    const log = await openHostLog(job.folder, job.env);
    return answer(target, job, log).finally(log.close);
  },
};
