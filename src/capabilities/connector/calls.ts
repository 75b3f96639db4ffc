import type { Call } from "../../kernel/call.ts";
import { badInput } from "../../kernel/errors.ts";
import { secretSpans, secretValues } from "../../kernel/secrets.ts";
import type { Env } from "../../providers/environment.ts";
import { PLACEHOLDER } from "../calls/http.ts";

/** A shorter value turns up in honest text. */
const SHORTEST_SECRET = 6;

const SECRET_NAME =
  /authorization|cookie|(?:api|access|private|subscription|auth)[-_]?key|token|secret|passw(?:or)?d|[?&](?:key|sig|auth)/;
const LITERAL = /[\w+/=.~%-]{4,}(?![\w+/=.~%-]*[$(])/;

/** A value that is spelled out where a credential goes, whatever it looks like. A scheme may come before a variable. */
const SPELLED_OUT = [
  new RegExp(
    `(?:${SECRET_NAME.source})["']?\\s*[:=]\\s*["']?(?![a-z-]+ +["']?[$\`])(?:[a-z]+ +)?${LITERAL.source}`,
    "i",
  ),
  new RegExp(`\\s--(?:[a-z]+-)?(?:${SECRET_NAME.source})\\s+["']?(?!-)${LITERAL.source}`, "i"),
  new RegExp(`\\bcurl\\b.*\\s(?:-u|--user)\\s+["']?[^\\s:]+:${LITERAL.source}`),
];

/** By its shape, or as the value of a credential or of any variable that is named like one. */
export function holdsSecret(text: string, credentials: readonly string[], env: Env): boolean {
  const named = credentials.map((name) => env[name]?.trim() ?? "").filter(({ length }) => length >= SHORTEST_SECRET);
  return secretSpans(text).length > 0 || [...named, ...secretValues(env)].some((value) => text.includes(value));
}

/** The message names the flag alone, since the value must not be shown. */
export function requireNoSecret(flag: string, text: string, credentials: readonly string[], env: Env): void {
  if (!holdsSecret(text, credentials, env) && !SPELLED_OUT.some((form) => form.test(text))) return;
  const hint =
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is what the owner types
    "Keep it in a variable. Inside single quotes, write ${NAME} in an address or header, or $NAME in a command with --credential NAME.";
  throw badInput("literal_secret", `${flag} seems to hold a secret, which would be stored.`, hint);
}

/** An address may be a secret as a whole, as a webhook's is. */
export function isAddress(given: string): boolean {
  return /^([a-z]+:\/\/|\$\{\w+\}\S*$)/i.test(given);
}

export function isWellFormed(given: string): boolean {
  if (!isAddress(given) || given.startsWith("$")) return true;
  const url = URL.parse(given.replace(PLACEHOLDER, "1"));
  return /^https?:$/.test(url?.protocol ?? "") && !url?.username && !url?.password;
}

export function isHeader(given: string): boolean {
  return /^[\w!#$%&'*+.^`|~-]+:[\t -~]+$/.test(given);
}

/** The variables that addresses and headers name. */
export function namedIn(texts: readonly string[]): string[] {
  return texts.flatMap((text) => Array.from(text.matchAll(PLACEHOLDER), ([, name = ""]) => name));
}

/** Every call has every credential, so that a read which echoes a write's is masked too. */
export function callOf(given: string, headers: readonly string[], credentials: string[]): Call {
  const secrets = credentials.length > 0 && { credentials };
  if (!isAddress(given)) return { via: "command", command: given, ...secrets };
  const pairs = headers.map((header) => header.split(/:(.*)/, 2).map((part) => part.trim()));
  // A later header of the same name takes the place of an earlier one.
  const named = new Map(pairs.map((pair) => [pair[0]?.toLowerCase(), pair]));
  return { via: "http", url: given, headers: Object.fromEntries(named.values()), ...secrets };
}
