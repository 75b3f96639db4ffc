import { DAY, SECOND } from "../kernel/duration.ts";

/** The start of a response's body. The rest is never fetched. */
export async function startOf({ body }: Response, most: number): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (size >= most) break;
  }
  return Buffer.concat(chunks).toString("utf8", 0, most);
}

/** `Retry-After` is a number of seconds or a date. */
export function retryAfterMs(header: string | null | undefined): number | null {
  const value = header ?? "";
  // `Date.parse` would find a year in nearly any number.
  const date = /^[a-z]{3}/i.test(value) ? Date.parse(value) : Number.NaN;
  const wait = /^\d+(\.\d+)?$/.test(value) ? Number(value) * SECOND : date - Date.now();
  return Number.isNaN(wait) ? null : Math.min(Math.max(Math.ceil(wait), 0), DAY);
}
