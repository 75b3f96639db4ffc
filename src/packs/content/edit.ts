import { LIMITS, type PieceView } from "../../capabilities/content/piece.ts";
import { edited } from "../../capabilities/content/revise.ts";
import { normalised } from "../../capabilities/content/text.ts";
import { badInput } from "../../kernel/errors.ts";
import type { Translator } from "../../kernel/language.ts";
import { SIZE } from "../../kernel/limits.ts";
import { quoted } from "../../kernel/text.ts";
import { consult } from "../../operations/capability/consult.ts";
import { goalWith } from "../../operations/capability/show.ts";
import type { Context } from "../../operations/context.ts";
import { text } from "../../operations/fields.ts";
import { defineOperation, type Parsed } from "../../operations/operation.ts";
import { lines } from "../../views/layout.ts";
import { withoutSecrets } from "../literal-secret.ts";
import { encodingField, readSaved } from "./read-text.ts";
import { type ContentJson, contentJson } from "./show.ts";

const fields = {
  file: text("FILE", "The whole new text, or - for standard input", SIZE.path),
  encoding: encodingField,
};

export interface ContentEdited extends ContentJson {
  /** False when the text was the same. An approval then stands. */
  changed: boolean;
}

export const contentEdit = defineOperation({
  summary: "Replace the text. That voids its approval, and it is checked and reviewed again",
  who: "anyone",
  writes: true,
  fields,
  positional: ["file"],
  example: "pawl content edit post.md",
  async run(context: Context, { file, encoding }: Parsed<typeof fields>): Promise<ContentEdited> {
    const { id, capability } = await goalWith(context, "content");
    const given = normalised(await readSaved(context, file, encoding));
    if (given.length > LIMITS.text)
      throw badInput("bad_value", `${quoted(file, 200)} is over ${LIMITS.text} characters.`, "Shorten it.");
    // No secret is stored. The mask in its place fails the leak check.
    const safe = await withoutSecrets(context, given, capability?.credentials ?? []);
    const by = context.caller.role === "owner" ? "owner" : "agent";
    const changed = await consult(context, id, { propose: (view: PieceView) => edited(view, safe, by) });
    return { ...(await contentJson({ ...context, goal: id })), changed };
  },
  text: ({ changed, version, goal }: ContentEdited, t: Translator): string =>
    changed
      ? lines(
          t`This is now version ${version ?? 0}. Any approval is void, and it is checked and reviewed again.`,
          t`Next: ${`pawl run --goal ${goal}`}`,
        )
      : t`The text is the same, so nothing has changed.`,
});
