import { codeOf, messageOf } from "../kernel/errors.ts";
import { parseJson } from "../kernel/json.ts";
import { retryAfterMs, startOf } from "../providers/response.ts";
import { type Attempt, cutShort, failed, type Outcome } from "./attempt.ts";
import { loginOf, scrubbed } from "./scrub.ts";

interface Post {
  /** Starts a sentence. */
  service: string;
  body: string;
  headers?: Record<string, string>;
  query?: Record<string, string>;
  /** Whether a 2xx reply is the service's own yes. Without it, the status is enough. */
  confirms?: (reply: string) => boolean;
}

const REPLY_BYTES = 65_536;

/** A reply's fields, or none if it is not JSON. */
export function fieldsOf(reply: string): Record<string, unknown> {
  return Object(parseJson(reply));
}

function refusal({ target }: Attempt, service: string, { status, ok }: Response, reply: string): string {
  const lead = `${service} answered ${status}${ok ? " but did not confirm the message" : ""}`;
  if (status >= 300 && status < 400) return `${lead}, a redirect, which Pawl does not follow.`;
  if (/^\s*</.test(reply)) return `${lead}. The reply is a web page, perhaps from a proxy or a sign-in portal.`;
  const words = scrubbed(reply, target);
  return words === "" ? `${lead}.` : `${lead}: ${words}`;
}

export async function post(attempt: Attempt, { service, body, headers, query = {}, confirms }: Post): Promise<Outcome> {
  const url = new URL(attempt.target.address);
  // `fetch` refuses a URL that holds a login.
  const login = loginOf(url);
  Object.assign(url, { username: "", password: "" });
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);

  const deadline = AbortSignal.timeout(attempt.timeoutMs);
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: {
        "content-type": "application/json; charset=utf-8",
        ...(login && { authorization: `Basic ${login}` }),
        ...headers,
      },
      body,
      redirect: "manual",
      signal: attempt.signal ? AbortSignal.any([deadline, attempt.signal]) : deadline,
    });
    if (response.ok && !confirms) {
      await response.body?.cancel().catch(() => undefined);
      return null;
    }
    const reply = await startOf(response, REPLY_BYTES);
    if (response.ok && confirms?.(reply)) return null;
    return failed(refusal(attempt, service, response, reply), retryAfterMs(response.headers.get("retry-after")));
  } catch (error) {
    if (deadline.aborted || attempt.signal?.aborted) return cutShort(attempt, service);
    const cause = (error as Error).cause ?? error;
    return failed(
      `${service} could not be reached: ${scrubbed(messageOf(cause) || `${codeOf(cause)}`, attempt.target)}`,
    );
  }
}
