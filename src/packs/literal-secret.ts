import { badInput } from "../kernel/errors.ts";
import { valueSpans, withMasks } from "../kernel/leaks/secrets.ts";
import { readSettings } from "../operations/config/settings.ts";
import type { Context } from "../operations/context.ts";
import { flagOf } from "../operations/input.ts";
import { masked } from "../providers/masking.ts";

/** Flags by their keys, as they were given. */
export type Given = Record<string, string | string[] | undefined>;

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

export function entriesIn(given: Given): [flag: string, value: string][] {
  return Object.entries(given).flatMap(([key, values = []]) =>
    [values].flat().map((value): [string, string] => [flagOf(key), value]),
  );
}

/** A text as it may be stored: masked by shape, by the owner's patterns, and by the values of these variables. */
export async function withoutSecrets(context: Context, text: string, credentials: readonly string[]): Promise<string> {
  const values = credentials.map((name) => context.env[name]?.trim() ?? "");
  const telling = values.filter(({ length }) => length >= SHORTEST_SECRET);
  await readSettings(context);
  return masked(withMasks(text, valueSpans(text, telling)), context.env);
}

/** A secret in a call would be stored, and its card could not show what is sent. The message names the flag alone. */
export async function requireNoSecret(context: Context, given: Given, credentials: readonly string[]): Promise<void> {
  for (const [flag, value] of entriesIn(given)) {
    const isSpelledOut = SPELLED_OUT.some((form) => form.test(value));
    if (!isSpelledOut && (await withoutSecrets(context, value, credentials)) === value) continue;
    const hint =
      // biome-ignore lint/suspicious/noTemplateCurlyInString: it is what the owner types
      "Keep it in a variable. Inside single quotes, write ${NAME} in an address or header, or $NAME in a command with --credential NAME.";
    throw badInput("literal_secret", `${flag} seems to hold a secret, which would be stored.`, hint);
  }
}
