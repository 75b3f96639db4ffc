import { type CompiledQuery, Kysely, type QueryResult, SqliteDialect, type SqliteStatement } from "kysely";
import type { Db, Tables } from "./schema.ts";
import type { SqliteFile } from "./sqlite-driver.ts";

const CACHED_STATEMENTS = 200;

function statementsOf(file: SqliteFile): (sql: string) => SqliteStatement {
  const statements = new Map<string, SqliteStatement>();
  const prepare = (sql: string): SqliteStatement => {
    // SQLite plans a statement anew at each run if its limit is a bare parameter.
    const statement = file.prepare(sql.replace(/\$\d+/g, "?").replace(/ limit \?$/, "$& + 0"));
    return {
      reader: statement.columns().length > 0,
      all: (values) => statement.all(...values),
      run: (values) => statement.run(...values),
      iterate: (values) => statement.all(...values).values(),
    };
  };
  return (sql) => {
    const statement = statements.get(sql) ?? prepare(sql);
    if (statements.size < CACHED_STATEMENTS) statements.set(sql, statement);
    return statement;
  };
}

/**
 * Makes handles on a file's one connection, a new one for each transaction. A handle runs plain SQL by itself, and
 * starts Kysely only when asked for anything else.
 */
export function handlesOn(file: SqliteFile): () => Db {
  const prepare = statementsOf(file);
  const executeQuery = async ({ sql, parameters }: CompiledQuery): Promise<QueryResult<unknown>> => {
    const statement = prepare(sql);
    if (statement.reader) return { rows: statement.all(parameters) };
    return { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
  };
  let builder: Db | undefined;
  const get = (_: Db, name: string | symbol): unknown => {
    if (name === "executeQuery") return executeQuery;
    builder ??= new Kysely<Tables>({
      dialect: new SqliteDialect({ database: { prepare, close: (): void => undefined } }),
    });
    const member: unknown = Reflect.get(builder, name);
    return typeof member === "function" && name !== "fn" ? member.bind(builder) : member;
  };
  return () => new Proxy({} as Db, { get });
}
