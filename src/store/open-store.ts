import { join } from "node:path";
import { badInput } from "../kernel/errors.ts";
import type { Engine } from "./engine.ts";
import { explain } from "./faults.ts";
import { migrate } from "./migrate.ts";
import { openSqlite } from "./sqlite.ts";
import { Store } from "./store.ts";

/** An @ past the host means that a / ? or # in the password ended it early, and the rest would be shown or sent. */
const DATABASE_URL =
  /^postgres(?:ql)?:\/\/(?:[^/?#]*@)?((?:\[[^\]@]*\]|[^@/?#:]*)(?::\d+)?(?:\/[^@?#]*)?)(?:\?[^@]*)?$/;

/** The URL without its user, password or parameters, which is all that a message may show. */
function publicPart(url: string): string {
  const [, place] = DATABASE_URL.exec(url) ?? [];
  if (place !== undefined) return `postgresql://${place}`;
  const hint =
    "Set it to postgresql://USER:PASSWORD@HOST/DATABASE with any @ / ? # in a part percent-encoded, or unset it to use SQLite.";
  throw badInput("bad_database_url", "PAWL_DATABASE_URL is not a PostgreSQL URL.", hint);
}

/** PostgreSQL when there is a URL, and otherwise SQLite in the data folder. */
export function locationOf(home: string, databaseUrl: string | undefined): string {
  return databaseUrl ? publicPart(databaseUrl) : join(home, "pawl.db");
}

export async function openStore(home: string, databaseUrl: string | undefined): Promise<Store> {
  const location = locationOf(home, databaseUrl);
  let engine: Engine | undefined;
  try {
    engine = databaseUrl
      ? await (await import("./postgres.ts")).openPostgres(databaseUrl, location)
      : await openSqlite(location);
    await migrate(engine);
    return new Store(engine);
  } catch (error) {
    await engine?.close();
    throw explain(error, location);
  }
}
