import type { Leak } from "../kernel/leak.ts";
import type { Site } from "./site.ts";

/** What a change from one tree to another adds that is private. `changed` lists the files that differ. */
export async function leaksIn(
  _site: Site,
  _before: string,
  _after: string,
  _changed: readonly string[],
): Promise<Leak[]> {
  return [];
}
