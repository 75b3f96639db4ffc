import type { Goal } from "../kernel/goal.ts";
import type { GoalEvent } from "../kernel/slice.ts";
import type { Queue, Todo } from "../kernel/todo.ts";
import type { Turn } from "../kernel/turn.ts";
import { parsedGoals } from "./projects.ts";
import type { Reader } from "./reader.ts";
import { parsed } from "./rows.ts";

/** A stretch of a list. */
export interface Stretch {
  offset: number;
  limit: number;
}

/** Queue by queue. The unfinished go by priority and age, and the others from the latest closed. */
export async function todosIn({ db }: Reader, goal: Goal, queues: readonly Queue[], stretch: Stretch): Promise<Todo[]> {
  let [todos, offset]: [Todo[], number] = [[], stretch.offset];
  for (const queue of queues) {
    const [size, limit] = [goal.tally.todos[queue], stretch.limit - todos.length];
    if (offset < size && limit > 0) {
      const all = db.selectFrom("todos").select("data").where("goal_id", "=", goal.id).where("queue", "=", queue);
      const isClosed = queue === "done" || queue === "cancelled";
      const ordered = isClosed ? all.orderBy("closed_at", "desc") : all.orderBy("priority");
      todos = todos.concat(parsed<Todo>(await ordered.orderBy("seq").limit(limit).offset(offset).execute()));
    }
    offset = Math.max(0, offset - size);
  }
  return todos;
}

/** Newest first. Turns are numbered without gaps, so a late page costs no more than the first. */
export async function turnsOf({ db }: Reader, goal: Goal, { offset, limit }: Stretch): Promise<Turn[]> {
  const turns = db.selectFrom("turns").select("data").where("goal_id", "=", goal.id);
  const page = turns.where("seq", "<=", goal.seq.turn - offset).orderBy("seq", "desc");
  return parsed(await page.limit(limit).execute());
}

export async function goalsWithLiveTurns({ db }: Reader): Promise<Goal[]> {
  return parsedGoals(db, await db.selectFrom("goals").select("data").where("lease_until", ">", 0).execute());
}

export async function firstEvent({ db }: Reader, goalId: string): Promise<GoalEvent[]> {
  const first = db.selectFrom("events").select("data").where("goal_id", "=", goalId).orderBy("seq").limit(1);
  return parsed(await first.execute());
}

/** Oldest first, of every project. */
export async function allGoals({ db }: Reader): Promise<Goal[]> {
  return parsedGoals(db, await db.selectFrom("goals").select("data").orderBy("created_at").orderBy("id").execute());
}
