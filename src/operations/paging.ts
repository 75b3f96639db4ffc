import { SIZE } from "../kernel/limits.ts";
import { number, optional, toggle } from "./fields.ts";

export const paging = {
  limit: optional(number("N", `Show this many rows (default ${SIZE.page})`, { min: 1, max: 1_000_000, whole: true })),
  all: toggle("Show every row"),
};

export function pageSize({ limit, all }: { limit?: number | undefined; all?: boolean | undefined }): number {
  return all ? Number.MAX_SAFE_INTEGER : (limit ?? SIZE.page);
}
