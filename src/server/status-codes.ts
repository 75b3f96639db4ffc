import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { PawlError } from "../kernel/errors.ts";

/** The first that matches an error's code wins. */
const STATUSES: readonly [code: RegExp, status: ContentfulStatusCode][] = [
  [/^bad_token$/, 401],
  [/^(bad_host|bad_origin|read_only|owner_only)$/, 403],
  [/^unknown_(route|goal|todo|turn|gate)$/, 404],
  [/^too_large$/, 413],
  [/^unexpected$/, 500],
  [/^(store_\w+|disk_full|interrupted)$/, 503],
];

/** Otherwise, what the command line ends with exit 2 is a bad request, and a refusal is a conflict. */
export function statusOf({ code, exitCode }: PawlError): ContentfulStatusCode {
  return STATUSES.find(([codes]) => codes.test(code))?.[1] ?? (exitCode === 2 ? 400 : 409);
}
