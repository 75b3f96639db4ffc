import type { Shared } from "../kernel/shared.ts";
import type { Caller, GoalEvent } from "../kernel/slice.ts";
import { projectName, type SharedProject } from "./projects.ts";
import { Reader } from "./reader.ts";
import { saveShared } from "./save.ts";
import type { Db } from "./schema.ts";

/** Events that belong to no goal are logged under this id, which no goal can have. */
const NO_GOAL = "";

/** Writes what lies outside every goal: projects, their notes, settings and channels. It reads under the same lock. */
export class Registry extends Reader {
  private readonly caller: Caller;

  constructor(db: Db, now: number, caller: Caller) {
    super(db, now);
    this.caller = caller;
  }

  async connect(folder: string): Promise<void> {
    const root = projectName(this.db, folder);
    const insert = this.db.insertInto("projects").values({ root, connected_at: this.now, last_note: 0 });
    const added = await insert
      .onConflict((conflict) => conflict.doNothing())
      .returning("root")
      .execute();
    if (added.length > 0) await this.emit("project.connected", { root });
  }

  /** `formerName` is one that the project had while it was empty. */
  async shareProject({ name, ...remote }: SharedProject, formerName = name): Promise<void> {
    await this.db.updateTable("projects").set({ remote: null }).where("root", "=", formerName).execute();
    await this.connect(name);
    await this.db
      .updateTable("projects")
      .set({ remote: JSON.stringify(remote) })
      .where("root", "=", name)
      .execute();
    await this.emit("project.shared", { root: name, url: remote.url });
  }

  /** Null goes back to the default. */
  async set(name: string, value: unknown): Promise<void> {
    await this.db.deleteFrom("settings").where("name", "=", name).execute();
    if (value !== null)
      await this.db
        .insertInto("settings")
        .values({ name, value: JSON.stringify(value) })
        .execute();
    await this.emit("setting.changed", { name, value });
  }

  share(shared: Shared): Promise<void> {
    return saveShared(this.db, shared);
  }

  async emit(type: string, data: Record<string, unknown>): Promise<void> {
    const events = this.db.selectFrom("events").select("seq").where("goal_id", "=", NO_GOAL);
    const seq = ((await events.orderBy("seq", "desc").limit(1).executeTakeFirst())?.seq ?? 0) + 1;
    const event: GoalEvent = { seq, at: this.now, type, by: this.caller, data };
    await this.db
      .insertInto("events")
      .values({ goal_id: NO_GOAL, seq, revision: null, data: JSON.stringify(event) })
      .execute();
  }
}
