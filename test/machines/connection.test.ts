import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { openPawl } from "../../src/index.ts";
import { openStore } from "../../src/store/open-store.ts";
import { POSTGRES, withGoal } from "../store/engines.ts";
import { eventually } from "../support/sandbox.ts";

const { test } = POSTGRES;

/** Stands between Pawl and the test's server. `cut` says what happens to the commit of the next write of a todo. */
async function wire(url: string) {
  const [server, state] = [new URL(url), { cut: null as null | "request" | "answer", cuts: 0 }];
  const proxy = createServer((near) => {
    const far = connect(Number(server.port), server.hostname);
    let [isWriting, isDeaf] = [false, false];
    const drop = () => [near, far].map((socket) => socket.destroy());
    for (const socket of [near, far]) socket.on("error", drop).on("close", drop);
    far.on("data", (bytes) => (isDeaf ? drop() : near.write(bytes)));
    near.on("data", (bytes) => {
      isWriting ||= bytes.includes('insert into "todos"');
      const cut = isWriting && bytes.includes("commit;") ? state.cut : null;
      if (bytes.includes("commit;")) isWriting = false;
      if (cut) Object.assign(state, { cut: null, cuts: state.cuts + 1 });
      isDeaf = cut === "answer";
      if (cut === "request") drop();
      else far.write(bytes);
    });
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  onTestFinished(() => void proxy.close());
  return { state, url: Object.assign(new URL(url), { port: proxy.address().port }).href };
}

test.for(["request", "answer"])("a write whose commit loses its %s is made once, and says so", async (cut) => {
  const { box, pawl } = await withGoal(POSTGRES);
  const { state, url } = await wire(box.env.PAWL_DATABASE_URL);
  const far = await openPawl({ cwd: box.project, env: { ...box.env, PAWL_DATABASE_URL: url } });
  state.cut = cut;
  const { todo } = await far.todoAdd({ title: "Once" }).finally(() => far.close());
  expect(state.cuts).toBe(1);
  expect((await pawl.todoList({})).todos.map(({ id }) => id)).toEqual([todo.id]);
});

test("writes that go on through a crash of the server are each made once", async () => {
  const { pawl } = await withGoal(POSTGRES);
  const [added, state] = [[], { isBack: false }];
  const writer = async () => {
    while (!state.isBack) added.push((await pawl.todoAdd({ title: "Another" })).todo.id);
  };
  const writers = [writer(), writer(), writer()];
  await eventually("some writes", () => added.length > 3);
  await POSTGRES.crash();
  state.isBack = true;
  await Promise.all(writers);
  expect((await pawl.todoList({ all: true })).todos.map(({ id }) => id).sort()).toEqual(added.sort());
});

test("a listener hears of another's news, not of a write that changed nothing, and again after a crash", async () => {
  const { box, pawl } = await withGoal(POSTGRES);
  const store = await openStore(box.env.PAWL_HOME, box.env.PAWL_DATABASE_URL);
  let wakes = 0;
  const stop = store.engine.listen(() => wakes++);
  onTestFinished(() => stop().then(() => store.close()));
  await eventually("it to listen", () => wakes === 1);
  await store.write("g", { role: "owner", agent: null, surface: "library" }, () => undefined);
  await pawl.todoAdd({ title: "News" });
  await eventually("the news", () => wakes > 1);
  await POSTGRES.crash(() => expect(wakes).toBe(2));
  await eventually("it to listen again", () => wakes === 3);
  await pawl.todoAdd({ title: "More news" });
  await eventually("more news", () => wakes === 4);
});

test("with verify-full, only a server whose certificate is trusted is spoken to", async () => {
  const box = await POSTGRES.sandbox();
  const [{ data_directory: folder }] = await POSTGRES.sql(box, "show data_directory");
  const [key, certificate] = [join(folder, "server.key"), join(folder, "server.crt")];
  const { uid, gid } = statSync(folder);
  const subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1"];
  const made = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", key, "-out", certificate];
  execFileSync("openssl", ["req", "-x509", ...made, ...subject], { uid, gid, cwd: folder, stdio: "pipe" });
  await POSTGRES.sql(box, "alter system set ssl = on");
  await POSTGRES.crash();

  box.env.PAWL_DATABASE_URL += "?sslmode=verify-full";
  expect((await box.exits(1, "status")).error.message).toMatch(/self.signed certificate/);
  box.env.PAWL_DATABASE_URL += `&sslrootcert=${certificate}`;
  expect(await box.text("goal", "add", "Keep going")).toMatchObject({ code: 0, stderr: "" });
});
