import type { Compilable, CompiledQuery } from "kysely";
import type { Db } from "./schema.ts";

export type Prepared<Given extends unknown[], Row> = (db: Db, ...given: Given) => Promise<Row[]>;

/** Stands for an argument while a query is built. */
class Hole {
  readonly at: number;

  constructor(at: number) {
    this.at = at;
  }
}

/**
 * A query that nearly every call makes. Building one takes Kysely longer than SQLite takes to run it, so it is built
 * once for each engine. `build` may only pass its arguments on as values: it is never given the real ones.
 */
export function prepared<Given extends unknown[], Row>(
  build: (db: Db, ...given: Given) => Compilable<Row>,
): Prepared<Given, Row> {
  const built = new WeakMap<object, CompiledQuery<Row>>();
  return async (db: Db, ...given: Given): Promise<Row[]> => {
    const { adapter } = db.getExecutor();
    const query = built.get(adapter) ?? build(db, ...(given.map((_, at) => new Hole(at)) as Given)).compile();
    built.set(adapter, query);
    const parameters = query.parameters.map((value) => (value instanceof Hole ? given[value.at] : value));
    return (await db.executeQuery<Row>({ ...query, parameters })).rows;
  };
}
