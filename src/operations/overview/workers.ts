import { formatDuration, iso } from "../../kernel/duration.ts";
import { some } from "../../kernel/text.ts";
import type { Turn } from "../../kernel/turn.ts";
import { isAlive } from "../../providers/process/process-table.ts";
import { goalsWithLiveTurns } from "../../store/browse.ts";
import type { Reader } from "../../store/reader.ts";
import { readWorkers, type SeenWorker } from "../../store/workers.ts";
import { columns, lines } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";
import { type TurnJson, turnJson } from "../../views/turn-json.ts";
import type { Context } from "../context.ts";
import { findNamedGoalId } from "../find.ts";
import { machineOf } from "../machine.ts";
import { defineOperation } from "../operation.ts";

export interface WorkerJson {
  id: string;
  hostname: string;
  pid: number;
  /** It uses the caller's data folder. */
  here: boolean;
  /** A `gone` one has died, or has said nothing for a minute. */
  state: "working" | "idle" | "gone";
  started_at: string;
  seen_at: string;
  /** The unfinished goals that it serves. */
  goals: string[];
  turns: TurnJson[];
}

export interface Workers {
  /** By the store's clock. */
  now: string;
  workers: WorkerJson[];
  /** Live turns that no listed runner has, such as those driven by hand. */
  other_turns: TurnJson[];
}

/** Only of this machine's can it be known for sure. */
function isGone(place: { home: string }, worker: SeenWorker): boolean {
  return worker.machine === machineOf(place) ? !isAlive(worker) : worker.isSilent;
}

function workerJson(context: Context, worker: SeenWorker, live: readonly Turn[]): WorkerJson {
  const { id, hostname, pid, goals } = worker;
  const turns = live.filter((turn) => worker.turns.includes(turn.id)).map(turnJson);
  return {
    ...{ id, hostname, pid, here: worker.machine === machineOf(context) },
    state: isGone(context, worker) ? "gone" : turns.length > 0 ? "working" : "idle",
    ...{ started_at: iso(worker.startedAt), seen_at: iso(worker.seenAt), goals, turns },
  };
}

async function readAll(context: Context, reader: Reader, goal: string | null): Promise<Workers> {
  const goals = (await goalsWithLiveTurns(reader)).filter(({ id }) => id === (goal ?? id));
  const live = await reader.rows(
    "turn",
    goals.flatMap(({ liveTurns }) => liveTurns),
  );
  const seen = (await readWorkers(reader)).filter(({ goals }) => goal === null || goals.includes(goal));
  const others = live.filter(({ id }) => !seen.some(({ turns }) => turns.includes(id)));
  const workers = seen.map((worker) => workerJson(context, worker, live));
  return {
    now: iso(reader.now),
    // A runner that died here left nothing to look for, once its turn is over.
    workers: workers.filter(({ here, state, turns }) => !here || state !== "gone" || turns.length > 0),
    other_turns: others.map(turnJson),
  };
}

function workersText({ now, workers, other_turns }: Workers): string {
  const since = (time: string): string => formatDuration(Math.max(0, Date.parse(now) - Date.parse(time)));
  const turnRows = (turns: TurnJson[]): string[] =>
    columns(
      turns.map((turn) => [line(turn.goal), turn.id, line(turn.agent), since(turn.started_at), line(turn.title, 80)]),
      "  ",
    );
  const block = ({ hostname, pid, here, state, started_at, seen_at, goals, turns }: WorkerJson): string[] => {
    const standing =
      state === "gone" ? `gone, last seen ${since(seen_at)} ago` : `${state}, up for ${since(started_at)}`;
    const serving = goals.length > 0 ? `; serves ${line(some(goals), 200)}` : "";
    return [`${line(hostname)}, process ${pid}${here ? " (here)" : ""}: ${standing}${serving}`, ...turnRows(turns)];
  };
  return lines(
    workers.length > 0 ? workers.map(block) : "No runner is at work. Start one with: pawl run --watch",
    other_turns.length > 0 && ["Turns by hand, or that a runner has left open:", turnRows(other_turns)],
  );
}

export const workers = defineOperation({
  summary: "Show the runners of every machine, and the turns that each has",
  who: "anyone",
  writes: false,
  fields: {},
  async run(context: Context): Promise<Workers> {
    const goal = await findNamedGoalId(context);
    return context.store.read((reader) => readAll(context, reader, goal));
  },
  text: workersText,
});
