import { basename, isAbsolute, resolve } from "node:path";
import { bytesOf } from "../../capabilities/content/arrivals.ts";
import { LIMITS, type Source } from "../../capabilities/content/piece.ts";
import { sourceText } from "../../capabilities/content/providers.ts";
import { badInput } from "../../kernel/errors.ts";
import { quoted } from "../../kernel/text.ts";
import type { Context } from "../../operations/context.ts";
import { isAddress } from "../call-flags.ts";
import { withoutSecrets } from "../literal-secret.ts";
import { readSaved } from "./read-text.ts";

/** Each source once, under what names it from any folder. */
export function placesOf({ cwd }: Context, given: readonly string[]): Map<string, string> {
  return new Map(given.map((each) => [each === "-" || isAddress(each) ? each : resolve(cwd, each), each]));
}

/** Files are pinned as hosts will see them, which is masked, so that a reviewer's quote can be found. */
export async function readSources(
  context: Context,
  given: Iterable<string>,
  credentials: readonly string[],
  encoding?: string,
): Promise<Source[]> {
  const sources: Source[] = [];
  for (const place of given) {
    const url = isAddress(place) ? place : null;
    const text = url
      ? null
      : await withoutSecrets(context, sourceText(await readSaved(context, place, encoding)), credentials);
    if (text === "") throw badInput("bad_value", `${quoted(place, 200)} has no text.`, "Give a file that has some.");
    // A folder's name may be private.
    const name = isAbsolute(place) ? basename(place) : place;
    sources.push({ id: `S${sources.length + 1}`, name, url, text, isSkipped: false });
    if (bytesOf({ sources }) > LIMITS.sourceBytes) {
      const message = `With ${quoted(place, 200)} the sources are over ${LIMITS.sourceBytes} bytes.`;
      throw badInput("bad_value", message, "Give only the part that matters.");
    }
  }
  return sources;
}
