import { useLayoutEffect, useRef } from "preact/hooks";
import { call, type Fault } from "./api.ts";
import { t } from "./language.ts";
import { SharedValue, useShared } from "./shared-value.ts";

export interface Loaded<Data> {
  data?: Data | undefined;
  fault?: Fault | undefined;
}

/** What makes it read again: any change, a host's output too, or nothing once it has been read. */
export type Follows = "change" | "output" | "nothing";

/** Those that no page shows are kept for the Back button. */
const KEPT = 40;

/** One read. However much news comes while it is under way, one more follows it. */
class Query extends SharedValue<Loaded<unknown>> {
  readonly path: string;
  readonly follows: Follows;
  private reading: Promise<void> | undefined;
  private isDue = false;

  constructor(path: string, follows: Follows) {
    super({});
    this.path = path;
    this.follows = follows;
  }

  read(): Promise<void> {
    if (this.follows === "nothing" && this.value.data) return Promise.resolve();
    this.isDue = true;
    this.reading ??= this.readWhileDue();
    return this.reading;
  }

  private async readWhileDue(): Promise<void> {
    while (this.isDue) {
      this.isDue = false;
      const { data, fault } = await call(this.path);
      // What was shown stays through an outage, under the notice that says so.
      const isOutage = fault !== undefined && /^(unreachable|store_)/.test(fault.code);
      this.set({ data: isOutage ? this.value.data : data, fault });
    }
    this.reading = undefined;
  }
}

const queries = new Map<string, Query>();

function queryFor(path: string, follows: Follows): Query {
  const key = `${t.language} ${follows} ${path}`;
  const query = queries.get(key) ?? new Query(path, follows);
  queries.delete(key);
  for (const [old, { followers }] of queries) if (queries.size > KEPT && followers.size === 0) queries.delete(old);
  queries.set(key, query);
  return query;
}

/** Reads again all that is shown and that this news may have changed. */
export function refresh(news: "change" | "output" = "change"): void {
  for (const query of queries.values())
    if (query.followers.size > 0 && (news === "change" || query.follows === news)) query.read();
}

/** Begins a read that a part of the page will ask for, which then has something to show at once. */
export function readAhead(path: string): void {
  const query = queryFor(path, "change");
  if (query.followers.size === 0) query.read();
}

/** While another page of one list is read, the last stays, and the keyboard's place with it. */
export function useQuery<Data>(path: string, follows: Follows = "change"): Loaded<Data> {
  const query = queryFor(path, follows);
  const loaded = useShared(query) as Loaded<Data>;
  useLayoutEffect(() => void query.read(), [query]);
  const list = path.replace(/\?[^#]*/, "");
  const last = useRef({ list, loaded });
  if (loaded.data || loaded.fault || last.current.list !== list) last.current = { list, loaded };
  return last.current.loaded;
}
