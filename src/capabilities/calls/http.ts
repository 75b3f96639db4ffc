import type { Call, Reply } from "../../kernel/capability/call.ts";
import { codeOf, messageOf } from "../../kernel/errors.ts";
import { SIZE } from "../../kernel/limits.ts";
import { retryAfterMs, startOf } from "../../providers/response.ts";
import type { Provider, Surroundings } from "../capability.ts";

/** In the URL and the headers, but never in the body, `${NAME}` stands for one of the call's `credentials`. */
export interface HttpCall extends Call {
  via: "http";
  url: string;
  /** GET by default, or POST with a body. */
  method?: string;
  headers?: Record<string, string>;
  body?: string;
}

export const PLACEHOLDER = /\$\{(\w+)\}/g;

/** No byte of the request has reached the service. */
const NOT_REACHED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|UND_ERR_CONNECT_TIMEOUT)$/;

/** The handshake failed. Any other error of TLS may come after the request has gone. */
const NOT_TRUSTED = /CERT|^UNABLE_TO_|^ERR_SSL_.*(WRONG_VERSION|HANDSHAKE|PROTOCOL)/;

/** What `fetch` will never do, however often it is asked. These errors have no code. */
const NOT_ALLOWED = /^(bad port|redirect count exceeded)$/;

const MOST_HOPS = 5;

function methodOf({ method, body }: HttpCall): string {
  return method ?? (body === undefined ? "GET" : "POST");
}

/** What an HTTP status says of whether a request was carried out. */
export function statusOfResponse(status: number, writes: boolean): Reply["status"] {
  if ((status >= 200 && status < 300) || (writes && status === 303)) return "ok";
  if ([408, 425, 429, 503].includes(status)) return "away";
  if (status >= 500) return writes ? "unknown" : "away";
  return writes && status < 400 ? "unknown" : "failed";
}

/** The same for a request that got no response. */
export function replyToError(error: unknown, writes: boolean): Reply {
  let cause = error;
  while (cause instanceof Error && cause.cause) ({ cause } = cause);
  const code = String(codeOf(cause) ?? "");
  const output = messageOf(cause) || code;
  if (NOT_TRUSTED.test(code) || NOT_ALLOWED.test(output)) return { status: "failed", output };
  // A route may also be lost on a connection that was made.
  if (NOT_REACHED.test(code) && !/^(read|write) /.test(output))
    return { status: "away", output, value: { isReached: false } };
  return { status: writes ? "unknown" : "away", output };
}

function requestOf(call: HttpCall, { secrets, writes, key, signal }: Surroundings): Request {
  const filled = (text: string, encoded: (secret: string) => string = String): string =>
    text.replace(PLACEHOLDER, (whole, name: string) =>
      Object.hasOwn(secrets, name) ? encoded(secrets[name] ?? "") : whole,
    );
  const headers = new Headers(
    Object.entries(call.headers ?? {}).map(([name, value]): [string, string] => [name, filled(value)]),
  );
  if (writes && !headers.has("idempotency-key")) headers.set("idempotency-key", key);
  // A redirect would take the content, or a secret, to an address that nobody approved.
  const redirect = writes || Object.keys(secrets).length > 0 ? "manual" : "follow";
  // Before the query a secret may be a whole address. Within it, its `&`, `+` or `#` must stay its own.
  const [path = "", query = ""] = call.url.split(/(\?.*)/s);
  const url = new URL(filled(path) + filled(query, encodeURIComponent));
  if (!/^https?:$/.test(url.protocol)) throw new Error("The address must start with http:// or https://.");
  return new Request(url, { method: methodOf(call), headers, body: call.body, redirect, signal });
}

/** A read with a secret follows a redirect only within its own origin. */
async function responseTo(request: Request, writes: boolean, hops = 0): Promise<Response> {
  const response = await fetch(request);
  const location = response.status >= 300 && response.status < 400 ? response.headers.get("location") : null;
  const next = location === null || !URL.canParse(location, request.url) ? null : new URL(location, request.url);
  if (writes || request.method !== "GET" || hops === MOST_HOPS || next?.origin !== new URL(request.url).origin)
    return response;
  await response.body?.cancel();
  const { headers, redirect, signal } = request;
  return responseTo(new Request(next, { headers, redirect, signal }), writes, hops + 1);
}

export const http: Provider<HttpCall> = {
  describe: (call: HttpCall): string =>
    [
      `${methodOf(call)} ${call.url}`,
      ...Object.entries(call.headers ?? {}).map(([name, value]) => `${name}: ${value}`),
      ...(call.body === undefined ? [] : ["", call.body]),
    ].join("\n"),
  async call(call: HttpCall, surroundings: Surroundings): Promise<Reply> {
    const { writes } = surroundings;
    let request: Request;
    try {
      request = requestOf(call, surroundings);
    } catch (error) {
      return { status: "failed", output: messageOf(error) };
    }
    try {
      const response = await responseTo(request, writes);
      const [status, wait] = [
        statusOfResponse(response.status, writes),
        retryAfterMs(response.headers.get("retry-after")),
      ];
      // The status has already said how a write went, or that a read brings nothing.
      const body = await startOf(response, SIZE.readBytes).catch((error: unknown) =>
        writes || status !== "ok" ? "" : Promise.reject(error),
      );
      const location = response.headers.get("location");
      const head = `HTTP ${response.status}${location === null ? "" : ` → ${location}`}`;
      return {
        ...{ status, output: status === "ok" ? body : `${head}\n${body}` },
        value: { status: response.status, location },
        ...(wait !== null && { retryAt: Date.now() + wait }),
      };
    } catch (error) {
      return replyToError(error, writes);
    }
  },
};
