import { basename, join } from "node:path";
import { badSource, type Place, placed, type Spend } from "../../kernel/import/backlog.ts";
import { append } from "../../kernel/import/identify.ts";
import { asText, count, quoted, some } from "../../kernel/text.ts";
import { isObject, type Json, jsonLines, readJson, timeOf, wordOf } from "./json.ts";
import type { Source } from "./source.ts";

const MOST_SLOTS = 1_000_000;

/** The index names files by the absolute paths of another machine, so only the name counts, inside `runs/`. */
async function quotaEventOf(
  source: Source,
  row: Json,
  place: Place,
  runs: string,
  root: string,
): Promise<[Json, slots: number]> {
  const name = basename(wordOf(row.json_path).replaceAll("\\", "/"));
  const path = name === "" ? undefined : source.first(runs, name);
  const run = path === undefined ? undefined : await readJson(source.read(path, root));
  const event = isObject(run) && isObject(run.quota_event) ? run.quota_event : undefined;
  if (!event)
    source.warnings.push(
      placed(place, `The run's file ${quoted(name)} is missing or has no quota_event, so it counts as 1 slot.`),
    );
  const slots = Number(asText(event?.slots ?? 1));
  if (Number.isInteger(slots) && slots >= 0 && slots <= MOST_SLOTS) return [{ ...row, ...event }, slots];
  throw badSource(place, `${quoted(name)} has ${quoted(event?.slots)} slots, which is not a count.`);
}

/** Times collide, so a void takes the spend of its own size where there is one. */
function takeBack(spends: readonly Spend[], slots: number): void {
  const exact = spends.find((spend) => spend.slots === slots);
  for (const spend of exact ? [exact] : spends) {
    const taken = Math.min(slots, spend.slots);
    spend.slots -= taken;
    slots -= taken;
  }
}

/** What a goal's folder in the runtime says that it spent. All else there is named as left out. */
export async function readSpends(source: Source, folder: string, root: string): Promise<Spend[]> {
  const { warnings } = source;
  const runs = join(folder, "runs");
  const index = source.first(runs, "index.jsonl");
  if (index === undefined) warnings.push(`${source.name(runs)} has no index.jsonl, so no slot counts as spent.`);
  const [spends, seen] = [new Map<number, Spend[]>(), new Set<string>()];
  const voids: [Json, slots: number, Place][] = [];
  let others = 0;
  for (const [row, place] of index === undefined ? [] : jsonLines(source.read(index, root))) {
    const key = JSON.stringify([row.generated_at, row.json_path, row.markdown_path]);
    if (seen.size === seen.add(key).size) continue;
    if (row.classification === "quota_slot_voided")
      voids.push([...(await quotaEventOf(source, row, place, runs, root)), place]);
    else if (row.classification !== "quota_slot_spent") others++;
    else {
      const [[event, slots], at] = [await quotaEventOf(source, row, place, runs, root), timeOf(row.generated_at)];
      if (at === undefined) throw badSource(place, `${quoted(row.generated_at)} is not a time.`);
      // Under the agent's own name, this would take the place of the latest turn that it had here.
      const agent = `${wordOf(event.agent_id) || "agent"} (LoopX)`;
      append(spends, at, { key, at, slots, agent, title: wordOf(row.recommended_action) || "A LoopX run" });
    }
  }
  for (const [event, slots, place] of voids) {
    const voided = spends.get(timeOf(event.voided_run_generated_at) ?? 0);
    if (voided) takeBack(voided, slots);
    else warnings.push(placed(place, "This void names no spend, and is left out."));
  }
  const rest = source.list(folder, root).filter((name) => name !== "runs" && !name.endsWith(".lock"));
  if (others > 0) rest.unshift(count(others, "run that spent nothing", "runs that spent nothing"));
  if (rest.length > 0) warnings.push(`${source.name(folder)}: These are left out: ${some(rest, 20)}.`);
  return [...spends.values()].flat();
}
