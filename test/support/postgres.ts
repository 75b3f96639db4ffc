import { execFile, execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";

const DEBIAN = "/usr/lib/postgresql";
const versions = fs.existsSync(DEBIAN) ? fs.readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : [];
const programs = [
  ...versions.map((version) => join(DEBIAN, version, "bin")),
  ...(process.env.PATH ?? "").split(":"),
].find((folder) => fs.existsSync(join(folder, "initdb")));

export const hasPostgres = programs !== undefined;

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export async function query(url: string, sql: string) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
  }
}

/** PostgreSQL refuses to run as root. */
function serverUser() {
  const id = (flag: string) => Number(execFileSync("id", [flag, "postgres"]));
  return process.getuid?.() === 0 ? { uid: id("-u"), gid: id("-g") } : undefined;
}

/** A real server of the caller's own, on loopback and behind a password. Only a benchmark needs its commits on the disk. */
export async function startPostgres({ isDurable = false } = {}) {
  const [folder, user, password] = [fs.mkdtempSync(join(tmpdir(), "pawl-postgres-")), serverUser(), randomUUID()];
  const env = { PATH: process.env.PATH, LC_ALL: "C", PGDATA: join(folder, "data") };
  const run = (program: string, ...args: string[]) =>
    promisify(execFile)(join(programs ?? "", program), args, { cwd: folder, env, ...user });
  if (user) fs.chownSync(folder, user.uid, user.gid);
  fs.writeFileSync(join(folder, "password"), password);
  if (user) fs.chownSync(join(folder, "password"), user.uid, user.gid);
  await run("initdb", "--username=pawl", "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8", "--no-sync");
  const port = await freePort();
  const options = `-h 127.0.0.1 -p ${port} -k '' -c fsync=${isDurable ? "on" : "off"}`;
  await run("pg_ctl", "start", "--wait", "--log=log", "-o", options);

  const urlOf = (name: string) => `postgresql://pawl:${password}@127.0.0.1:${port}/${name}`;
  let databases = 0;
  return {
    async newDatabase(options = "") {
      const name = `store_${++databases}`;
      await query(urlOf("postgres"), `create database ${name} ${options}`);
      return urlOf(name);
    },
    /** As after a crash: no session is told, and the server recovers from its log. */
    async crash(whileDown?: () => Promise<void>) {
      await run("pg_ctl", "stop", "--wait", "--mode=immediate");
      await whileDown?.();
      await run("pg_ctl", "start", "--wait", "--log=log", "-o", options);
    },
    async stop() {
      await run("pg_ctl", "stop", "--wait", "--mode=immediate");
      fs.rmSync(folder, { recursive: true });
    },
  };
}
