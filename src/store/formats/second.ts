import type { Db } from "../schema.ts";
import { INTEGER, index, type Json, rewrite, TEXT, table } from "./define.ts";

/** Rows are typed here by what they held in format 1, since the kernel's types go on changing. */
interface OldGoal {
  contract: Json;
  quota: Json;
  head: { commit: string } | null;
  tally: { todos: Json };
  seq: { event: number };
}

function goalOf({ contract, quota, head, tally, seq }: OldGoal): Json {
  return {
    contract: { ...contract, protect: [], unprotect: [], probe: null, probeEveryMs: 300_000 },
    quota: { ...quota, maxTokens: null },
    // Work that was accepted before anything was protected is not judged again.
    approved: { commit: head?.commit ?? null, since: [] },
    tally: { ...tally, todos: { ...tally.todos, watched: 0 } },
    seq: { ...seq, monitor: 0 },
    ...{ base: null, mergeTodo: null, hasRefusedEdits: false, flaky: [], fallback: null, place: null },
    ...{ correctionsAfter: 0, liveMonitors: [], pollAt: null },
  };
}

export async function second(db: Db): Promise<void> {
  await table(db, "shared", ["name"], { name: TEXT, data: TEXT });
  await table(db, "monitors", ["id"], { id: TEXT, goal_id: TEXT, seq: INTEGER, data: TEXT });
  await index(db, "monitors", ["goal_id", "seq"]);

  await db.schema.alterTable("goals").addColumn("poll_at", INTEGER).execute();
  await db.schema
    .alterTable("goals")
    .addColumn("last_event", INTEGER, (it) => it.notNull().defaultTo(0))
    .execute();
  await index(db, "goals", ["poll_at"]);
  await index(db, "goals", ["status", "id", "last_event"]);
  await db.schema
    .alterTable("notes")
    .addColumn("kind", TEXT, (it) => it.notNull().defaultTo("lesson"))
    .execute();
  await index(db, "notes", ["goal_id", "kind", "seq"]);
  await db.schema.alterTable("charges").addColumn("host", TEXT).execute();
  await index(db, "charges", ["at"]);

  await rewrite(db, "goals", async (goal: OldGoal & { id: string }) => {
    await db.updateTable("goals").set({ last_event: goal.seq.event }).where("id", "=", goal.id).execute();
    return goalOf(goal);
  });
  await rewrite(db, "todos", () => ({
    ...{ monitors: [], news: [], recurs: null, merges: null },
    ...{ refusedTestChanges: 0, acceptedTestChanges: [] },
  }));
  await rewrite(db, "gates", () => ({ change: null }));
  await rewrite(db, "turns", async ({ id, host }: { id: string; host: string | null }) => {
    await db.updateTable("charges").set({ host }).where("turn_id", "=", id).execute();
    return { free: false };
  });
}
