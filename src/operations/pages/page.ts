import { SIZE } from "../../kernel/limits.ts";
import type { Stretch } from "../../store/browse.ts";
import { number, optional } from "../fields.ts";

/** One page of a list. `page` counts from 1, and is the last one where a later one was asked for. */
export interface Paged<Row> {
  rows: Row[];
  total: number;
  page: number;
  size: number;
}

export const pageField = { page: optional(number("N", "Which page", { min: 1, max: 1_000_000, whole: true })) };

export async function paged<Row>(
  { page: wanted = 1, total, size = SIZE.page }: { page?: number | undefined; total: number; size?: number },
  read: (stretch: Stretch) => Promise<Row[]> | Row[],
): Promise<Paged<Row>> {
  const page = Math.max(1, Math.min(wanted, Math.ceil(total / size)));
  return { rows: await read({ offset: (page - 1) * size, limit: size }), total, page, size };
}

export function pageOf<Row>(all: readonly Row[], page: number | undefined, size?: number): Promise<Paged<Row>> {
  return paged({ page, total: all.length, size }, ({ offset, limit }) => all.slice(offset, offset + limit));
}
