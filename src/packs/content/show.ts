import { content } from "../../capabilities/content/content.ts";
import { type ContentState, stateOf } from "../../capabilities/content/panels.ts";
import type { Author } from "../../capabilities/content/piece.ts";
import { isoOrNull } from "../../kernel/duration.ts";
import { type Shown, shownOf } from "../../operations/capability/show.ts";
import type { Context } from "../../operations/context.ts";
import { defineOperation } from "../../operations/operation.ts";
import { panelsText } from "../../views/panels-text.ts";

export interface ContentJson extends Shown {
  state: ContentState;
  /** The latest version. Null before the first draft. */
  text: string | null;
  version: number | null;
  author: Author | null;
  /** `source` is null where no source holds the quote. */
  claims: { claim: string; source: string | null; quote: string }[];
  objections: string[];
  published_at: string | null;
  /** Where it was read back, if that was an address. */
  url: string | null;
}

export async function contentJson(context: Context): Promise<ContentJson> {
  const { view, shown } = await shownOf(context, content);
  const { draft, published } = view.data;
  return {
    ...{ ...shown, state: stateOf(view), text: draft?.text ?? null },
    ...{ version: draft?.number ?? null, author: draft?.by ?? null, objections: draft?.objections ?? [] },
    claims: draft?.claims.map(({ claim, source, quote }) => ({ claim, source: source || null, quote })) ?? [],
    ...{ published_at: isoOrNull(published?.at ?? null), url: published?.address ?? null },
  };
}

export const contentShow = defineOperation({
  summary: "Show the text, what bears out its claims, and whether it is published",
  who: "anyone",
  writes: false,
  fields: {},
  run: contentJson,
  text: ({ panels }: ContentJson): string => panelsText(panels),
});
