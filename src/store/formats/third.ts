import { sql } from "kysely";
import type { Db } from "../schema.ts";
import { INTEGER, index, type Json, rewrite, TEXT, table } from "./define.ts";

/** Rows are typed here by what they held in format 2. */
interface OldTurn {
  goalId: string;
  todo: string | null;
  resultKind: string | null;
  startedAt: number;
  endedAt: number | null;
}

const VIA: Record<string, string> = { answered: "owner", defaulted: "default" };

async function addColumns(db: Db): Promise<void> {
  const { schema } = db;
  await schema.alterTable("goals").addColumn("done_at", INTEGER).execute();
  await schema.alterTable("todos").addColumn("closed_at", INTEGER).execute();
  await schema.alterTable("todos").addColumn("step", TEXT).execute();
  await schema.alterTable("events").addColumn("revision", INTEGER).execute();
  const gates = schema.alterTable("gates");
  await gates.addColumn("cause", TEXT, (it) => it.notNull().defaultTo("")).execute();
  await gates.addColumn("standing", TEXT).execute();
  await gates.addColumn("snoozed_until", INTEGER, (it) => it.notNull().defaultTo(0)).execute();

  await index(db, "goals", ["done_at"]);
  const closed = schema.createIndex("todos_that_closed").on("todos").columns(["goal_id", "closed_at"]);
  await closed.where(sql.ref("closed_at"), ">", 0).execute();
  const planned = schema.createIndex("todos_of_plan").on("todos").columns(["goal_id", "step"]);
  await planned.where(sql.ref("step"), "is not", null).execute();
  const revised = schema.createIndex("events_of_contract").on("events").columns(["goal_id", "seq"]);
  await revised.where(sql.ref("revision"), "is not", null).execute();
  await schema.dropIndex("gates_by_status_goal_id").execute();
  await index(db, "gates", ["status", "goal_id", "cause"]);
  await index(db, "gates", ["standing"]);
  await index(db, "gates", ["goal_id", "status", "decided_at", "seq"]);
  const need = ["stakes", "held desc", "opened_at", "seq", "snoozed_until"];
  await schema
    .createIndex("gates_by_need")
    .on("gates")
    .columns(["status", ...need])
    .execute();
  await schema
    .createIndex("gates_of_goal_by_need")
    .on("gates")
    .columns(["status", "goal_id", ...need])
    .execute();
}

export async function third(db: Db): Promise<void> {
  await addColumns(db);
  await table(db, "channels", ["id"], { id: TEXT, data: TEXT });
  await table(db, "announced", ["channel_id", "subject"], { channel_id: TEXT, subject: TEXT, at: INTEGER });
  await table(db, "interruptions", ["id"], { id: TEXT, at: INTEGER, data: TEXT });
  await index(db, "interruptions", ["at"]);
  await table(db, "drafts", ["id"], { id: TEXT, goal_id: TEXT, seq: INTEGER, data: TEXT });

  const events = db.selectFrom("events").select(["goal_id", "seq", "data"]);
  for (const { goal_id, seq, data } of await events.where("data", "like", '%"type":"contract.%').execute()) {
    const { revision, contract } = JSON.parse(data).data;
    const event = db.updateTable("events").where("goal_id", "=", goal_id).where("seq", "=", seq);
    await event.set({ revision: revision ?? contract?.revision ?? null }).execute();
  }

  // When each goal and todo last had work accepted. A turn's questions were decided a moment after it ended.
  const worked = new Map<string, number>();
  const note = (id: string | null, at: number): unknown => id && worked.set(id, Math.max(at, worked.get(id) ?? 0));
  await rewrite(db, "turns", ({ goalId, todo, resultKind, startedAt, endedAt }: OldTurn) => {
    if (resultKind?.startsWith("validated_"))
      for (const id of [`goal ${goalId}`, todo]) note(id, (endedAt ?? startedAt) + 60_000);
    return { gates: [], excess: 0 };
  });
  await rewrite(db, "todos", async ({ id, closedAt }: { id: string; closedAt: number | null }) => {
    if (closedAt !== null) await db.updateTable("todos").set({ closed_at: closedAt }).where("id", "=", id).execute();
    return { workedAt: worked.get(id) ?? null, step: null, restated: false };
  });
  await rewrite(
    db,
    "goals",
    async ({ id, status, contract, seq }: { id: string; status: string; contract: Json; seq: Json }) => {
      const events = db.selectFrom("events").select("data").where("goal_id", "=", id).orderBy("seq", "desc").limit(1);
      const end = status === "done" && (await events.where("data", "like", '%"type":"goal.done"%').executeTakeFirst());
      const doneAt: number | null = end ? JSON.parse(end.data).at : null;
      await db.updateTable("goals").set({ done_at: doneAt }).where("id", "=", id).execute();
      return {
        ...{
          doneAt,
          workedAt: worked.get(`goal ${id}`) ?? null,
          contract: { ...contract, research: null },
          seq: { ...seq, draft: 0 },
        },
        ...{ deliverables: [], preview: null, firstWords: null, drafting: null, reviewer: null },
      };
    },
  );
  await rewrite(db, "gates", async ({ id, cause, status }: { id: string; cause: string; status: string }) => {
    await db.updateTable("gates").set({ cause }).where("id", "=", id).execute();
    return {
      via: VIA[status] ?? null,
      why: null,
      standing: false,
      undone: null,
      rework: null,
      rejected: [],
      snoozedUntil: 0,
    };
  });
}
