import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { codeOf, refused } from "../library/open.ts";
import { DONE, held, hold, JOB, release, startJson } from "../runner/rig.ts";
import { dump, ENGINES, library, POSTGRES, SQLITE, storeFile, withGoal } from "../store/engines.ts";
import { CHECK, kindsOf, MEND } from "../support/sandbox.ts";
import { linesOf, sealed } from "./backup-lines.ts";

const rowsOf = (file, name) =>
  linesOf(file)
    .map((line) => JSON.parse(line))
    .filter((line) => line[0] === name)
    .map(([, row]) => row);
const goalsOf = async (pawl) => (await pawl.goalList()).goals.map(({ id }) => id).sort();

describe.each(ENGINES)("on $name", (engine) => {
  const { test } = engine;

  test("a restore brings back every row, asks first, and keeps what it replaces", async () => {
    const { box, pawl } = await withGoal(engine, { objective: "写 'it'\u2028\"\\ 😀" });
    for (let i = 0; i < 3; i++) await pawl.todoAdd({ title: `Todo ${i}`, key: `k${i}` });
    const numbers = Array.from({ length: 250 }, (_, i) => `('g', ${1000 + i}, '{}')`);
    await engine.sql(box, `insert into notes (goal_id, seq, data) values ${numbers}`);
    const [before, { file }] = [await dump(engine, box), await pawl.backup()];
    expect(fs.statSync(file).mode & 0o077).toBe(0);
    await pawl.goalAdd({ objective: "Later", id: "later" });
    const later = await dump(engine, box);

    expect(await codeOf(pawl.restore({ file }))).toBe("not_confirmed");
    expect(await codeOf(pawl.restore({ file, yes: true, agent: "me" }))).toBe("owner_only");
    expect(await dump(engine, box)).toEqual(later);
    const { kept } = await pawl.restore({ file, yes: true });
    expect(await dump(engine, box)).toEqual(before);
    await pawl.restore({ file: kept, yes: true });
    expect(await dump(engine, box)).toEqual(later);
  });

  test("a backup is of one moment, while others write", async () => {
    const { box, pawl } = await withGoal(engine);
    const writer = await library(box);
    let isWriting = true;
    const writes = (async () => {
      while (isWriting) await writer.todoAdd({ title: "More" }).then(() => new Promise(setImmediate));
    })();
    const files = [];
    for (let i = 0; i < 5; i++) files.push((await pawl.backup({ file: `../${i}.gz` })).file);
    isWriting = false;
    await writes;
    const counted = files.map((file) => JSON.parse(rowsOf(file, "goals")[0].data).seq.todo);
    expect(files.map((file) => rowsOf(file, "todos").length)).toEqual(counted);
    expect(counted[4]).toBeGreaterThan(counted[0]);
  });

  test("beside a runner a backup is made, and a restore is refused", async () => {
    const box = await engine.sandbox();
    const pawl = await library(box);
    const runner = startJson(box, ...JOB, ...box.agent(`${hold(box)}; ${MEND}`).flags);
    await held(box);
    const { file } = await pawl.backup();
    expect(rowsOf(file, "turns")).toHaveLength(1);
    const error = await refused(pawl.restore({ file, yes: true }));
    expect(error).toMatchObject({ code: "store_in_use", message: expect.stringContaining(`${runner.child.pid}`) });
    release(box);
    expect(kindsOf(await runner.answer())).toEqual([DONE]);
    await pawl.restore({ file, yes: true });
  });

  test("a file that is not a whole backup changes nothing", async () => {
    const { box, pawl } = await withGoal(engine);
    const { file } = await pawl.backup();
    const [bytes, lines, before] = [fs.readFileSync(file), linesOf(file), await dump(engine, box)];
    const [header, ...rows] = lines.slice(0, -1);
    const cases = {
      backup_damaged: [
        ...[2, 30, bytes.length >> 1, bytes.length - 1].map((length) => bytes.subarray(0, length)),
        Buffer.from(bytes).fill(7, 200, 210),
        lines.slice(0, -1).join("\n"),
        lines.toSpliced(2, 1).join("\n"),
        lines.join("\n").replace("Keep going", "Keep goinG"),
        [...lines, ...lines].join("\n"),
        sealed([header, ...rows, rows[0]]),
        sealed([header, '["recipes; drop table goals",{"a":1}]']),
        sealed([header, '["goals",{"id":"x"}]']),
      ],
      not_a_backup: ["", "a letter\n", '{"goals":[]}\n', "SQLite format 3\0"],
      backup_too_new: [/"format":\d+/, /"pawl_backup":1/].map((part) => sealed([header.replace(part, "$&9"), ...rows])),
    };
    for (const [code, contents] of Object.entries(cases)) {
      for (const [i, content] of contents.entries())
        expect(await codeOf(pawl.restore({ file: box.write("../bad", content), yes: true })), `${code} ${i}`).toBe(
          code,
        );
    }
    for (const path of ["../gone", ".."]) expect(await codeOf(pawl.restore({ file: path }))).toBe("bad_value");
    expect(await dump(engine, box)).toEqual(before);
    await pawl.restore({ file: box.write("../unpacked", `\ufeff${lines.join("\r\n")}`), yes: true });
    expect(await dump(engine, box)).toEqual(before);
  });

  test("a store that is damaged or too new is set aside, and a library that had it open goes on", async () => {
    const { box, pawl } = await withGoal(engine);
    const [before, { file }] = [await dump(engine, box), await pawl.backup()];
    const harms = [
      "drop table todos",
      "update goals set data = '{'",
      "insert into pawl_migrations values (99, 'later')",
    ];
    for (const harm of harms) {
      await engine.sql(box, harm);
      expect(await codeOf(pawl.doctor())).toBe(harm.includes("99") ? "store_too_new" : "store_damaged");
      expect(await codeOf(pawl.restore({ file }))).toBe("not_confirmed");
      const { kept } = await pawl.restore({ file, yes: true });
      if (engine === SQLITE) expect(fs.readdirSync(kept)).toContain("pawl.db");
      else expect(await engine.sql(box, `select id from ${kept.split(" ")[1]}.goals`)).toEqual([{ id: "g" }]);
      expect(await dump(engine, box)).toEqual(before);
    }
    await pawl.todoAdd({ title: "Go on" });
    expect((await box.ok("todo", "list")).total).toBe(1);
  });
});

POSTGRES.test("a backup moves a store from one engine to the other and back", async () => {
  const [here, there] = [await SQLITE.sandbox(), await POSTGRES.sandbox()];
  const [sqlite, postgres] = [await library(here), await library(there)];
  await sqlite.run({ objective: "Mend", check: [CHECK], host_command: MEND });
  const [before, history] = [await dump(SQLITE, here), await sqlite.history({ events: true })];
  await postgres.restore({ file: (await sqlite.backup()).file });
  expect(await postgres.history({ goal: "mend", events: true })).toEqual(history);
  await sqlite.restore({ file: (await postgres.backup()).file, yes: true });
  expect(await dump(SQLITE, here)).toEqual(before);
});

POSTGRES.test("another program's database is never restored over", async () => {
  const { file } = await (await withGoal(SQLITE)).pawl.backup();
  const box = await POSTGRES.sandbox();
  await POSTGRES.sql(box, "create table settings (name text)");
  expect((await box.exits(1, "restore", file, "--yes")).error.code).toBe("store_damaged");
  expect(await dump(POSTGRES, box)).toEqual({ settings: [] });
});

test("a store that is garbage, or gone, is restored from the command line", async () => {
  const { box, pawl } = await withGoal(SQLITE);
  const { file } = await pawl.backup({ file: ".." });
  await pawl.close();
  fs.writeFileSync(storeFile(box), "a letter\n".repeat(500));
  const { kept } = await box.ok("restore", file, "--yes");
  expect(box.read(join(kept, "pawl.db"))).toMatch(/^a letter/);
  fs.rmSync(box.env.PAWL_HOME, { recursive: true });
  expect((await box.text("restore", file)).stdout).toMatch(/^✓ Restored 1 goal/);
  expect(await goalsOf(await library(box))).toEqual(["g"]);
});

test("a backup replaces a file only when told to, never the store, and leaves no draft", async () => {
  const { box, pawl } = await withGoal(SQLITE);
  const file = box.write("../out/mine", "precious");
  expect(await codeOf(pawl.backup({ file }))).toBe("file_exists");
  for (const bad of [storeFile(box), `${storeFile(box)}-wal`, "../none/b.gz", "../none/"])
    expect(await codeOf(pawl.backup({ file: bad, force: true }))).toBe("bad_value");
  const stop = new AbortController();
  const stopped = codeOf(pawl.backup({ file, force: true }, { signal: stop.signal }));
  setImmediate(() => stop.abort());
  expect(await stopped).toBe("interrupted");
  expect(box.read(file)).toBe("precious");
  expect(await pawl.backup({ file, force: true })).toMatchObject({ file, goals: 1 });
  expect(fs.readdirSync(join(box.root, "out"))).toEqual(["mine"]);
});

test("work that was accepted after the backup is found on the branch and taken in", async () => {
  const { box, pawl } = await withGoal(SQLITE, { check: [CHECK] });
  await pawl.run({ host_command: "echo x > draft.txt", turns: 1 });
  const { file } = await pawl.backup();
  await pawl.run({ host_command: MEND });
  const accepted = box.git("rev-parse", "pawl/g");
  await pawl.restore({ file, yes: true });
  expect((await pawl.doctor()).checks).toContainEqual(
    expect.objectContaining({ name: "goal g", detail: "pawl/g has commits that the store does not know" }),
  );
  expect((await pawl.run({ host_command: "true" })).stop).toBe("done");
  expect(box.git("branch", "--contains", accepted)).toContain("pawl/g");
  expect(box.onBranch("g", "answer.txt")).toBe("42");
});
