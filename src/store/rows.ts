import { hash } from "node:crypto";
import type { SelectQueryBuilder } from "kysely";
import type { Evidence } from "../kernel/evidence.ts";
import type { Tables } from "./schema.ts";

export const TABLE_OF = { todo: "todos", gate: "gates", turn: "turns", monitor: "monitors", draft: "drafts" } as const;

/** Rows for one statement, well under either engine's limit on bound values. */
const BATCH = 500;

export function inBatches<T>(items: readonly T[]): T[][] {
  return Array.from({ length: Math.ceil(items.length / BATCH) }, (_, i) => items.slice(i * BATCH, (i + 1) * BATCH));
}

export function parsed<T>(rows: readonly { data: string }[]): T[] {
  return rows.map(({ data }) => JSON.parse(data) as T);
}

export async function countOf<Table extends keyof Tables>(
  rows: SelectQueryBuilder<Tables, Table, object>,
): Promise<number> {
  const counted = rows.select(({ fn }) => fn.countAll<number>().as("rows"));
  return ((await counted.executeTakeFirstOrThrow()) as { rows: number }).rows;
}

/** Stands for text of any length in an index. */
export function digest(...parts: unknown[]): string {
  return hash("sha256", JSON.stringify(parts)).slice(0, 32);
}

export function passKey({ command, tree, conditions }: Pick<Evidence, "command" | "tree" | "conditions">): string {
  return digest(command, tree, conditions);
}

/** Crockford's base 32, which has no letters that read alike. */
const ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";

/** The same id for the same parts, so that a row which is imported again finds itself. It has sixty bits. */
export function derivedId(kind: string, ...parts: unknown[]): string {
  const bytes = hash("sha256", JSON.stringify(parts), "binary");
  const id = [kind, "_"];
  for (let i = 0; i < 12; i++) id.push(ALPHABET.charAt(bytes.charCodeAt(i) % 32));
  return id.join("");
}

/**
 * Fifty random bits: short enough to type, and made without asking any other machine. An id is no secret, and
 * `Math.random` is seeded by the system in each process, so it spares a command the loading of `node:crypto`.
 */
export function newId(kind: string): string {
  return `${kind}_${Array.from({ length: 10 }, () => ALPHABET[Math.floor(Math.random() * 32)]).join("")}`;
}
