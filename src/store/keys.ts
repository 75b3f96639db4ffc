import { refusal } from "../kernel/errors.ts";
import { quoted } from "../kernel/text.ts";
import type { Db } from "./schema.ts";

/** A caller's `--key`, and a digest of the request that it came with. */
export interface Key {
  key: string;
  request: string;
}

/** The answer that this key got the first time, if it has been used. */
export async function firstAnswer<Answer>(db: Db, { key, request }: Key): Promise<{ answer: Answer } | undefined> {
  const row = await db.selectFrom("keyed_answers").selectAll().where("key", "=", key).executeTakeFirst();
  if (!row) return undefined;
  if (row.request === request) return { answer: JSON.parse(row.answer) as Answer };
  const message = `The key ${quoted(key)} was already used with other arguments.`;
  throw refusal("key_reused", message, "Repeat the first call exactly, or choose a new key.");
}

export async function keepAnswer(db: Db, key: Key, answer: unknown): Promise<void> {
  await db
    .insertInto("keyed_answers")
    .values({ ...key, answer: JSON.stringify(answer) })
    .execute();
}
