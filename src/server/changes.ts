import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { HOST_LOG } from "../hosts/host-log.ts";
import { SECOND } from "../kernel/duration.ts";
import type { Context } from "../operations/context.ts";
import { Session } from "../operations/session.ts";
import { turnFolderOf } from "../providers/data-folder.ts";
import { entryAt } from "../providers/files.ts";
import { goalsWithLiveTurns } from "../store/browse.ts";
import type { Store } from "../store/store.ts";

const LOOK_EVERY_MS = 200;
const PING_EVERY_MS = 5 * SECOND;

/** A snooze, a lease and a quota's window also change with no write. */
const REFRESH_EVERY_MS = 30 * SECOND;

/**
 * `change`: anything may differ, so read it again. `output`: a host has printed more. `fault`: the store cannot be
 * read. `ping`: nothing, but the connection holds.
 */
export type News = "change" | "output" | "fault" | "ping";

/**
 * Watches the store while anybody listens. It has a connection of its own, to which the dashboard's writes are
 * another process's. News carries no data, so a listener that has missed some only has to read again.
 */
export class Changes {
  private readonly home: string;
  private readonly session: Session;
  private readonly listeners = new Set<(news: News) => void>();
  /** Aborted by a new listener. */
  private wake = new AbortController();
  private watching: Promise<void> | undefined;
  private last: { store?: Store; stamp?: string; turns: string[]; bytes?: string } = { turns: [] };

  constructor({ home, env }: Context) {
    this.home = home;
    this.session = new Session("dashboard", home, env);
  }

  /** The first news is a `change`, since a listener cannot know what it has missed. Returns the way to leave. */
  listen(listener: (news: News) => void): () => void {
    this.listeners.add(listener);
    this.wake.abort();
    this.watching ??= this.watch();
    return (): void => void this.listeners.delete(listener);
  }

  async close(): Promise<void> {
    this.listeners.clear();
    await this.watching;
    await this.session.close();
  }

  private async watch(): Promise<void> {
    let [toldAt, refreshedAt] = [0, 0];
    while (this.listeners.size > 0) {
      const now = performance.now();
      if (this.wake.signal.aborted || now - refreshedAt > REFRESH_EVERY_MS) this.last.stamp = undefined;
      this.wake = new AbortController();
      const seen = await this.look().catch((): News => {
        this.last.stamp = undefined;
        return "fault";
      });
      const news = seen ?? (now - toldAt > PING_EVERY_MS ? "ping" : undefined);
      if (news === "change") refreshedAt = now;
      if (news) toldAt = now;
      if (news) for (const listener of this.listeners) listener(news);
      await sleep(news === "fault" ? SECOND : LOOK_EVERY_MS, null, { signal: this.wake.signal }).catch(() => undefined);
    }
    this.watching = undefined;
  }

  private async look(): Promise<News | undefined> {
    const { last } = this;
    const store = await this.session.open();
    const hasChanged = await store.read(async (reader) => {
      const stamp = await store.engine.stamp(reader.db);
      if (stamp === last.stamp && store === last.store) return false;
      const turns = (await goalsWithLiveTurns(reader)).flatMap(({ liveTurns }) => liveTurns);
      Object.assign(last, { store, stamp, turns });
      return true;
    });
    const bytes = last.turns.map((id) => entryAt(join(turnFolderOf(this.home, id), HOST_LOG))?.size).join();
    const hasGrown = bytes !== last.bytes;
    last.bytes = bytes;
    return hasChanged ? "change" : hasGrown ? "output" : undefined;
  }
}
