import fs from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { openPawl } from "../../src/index.ts";
import { rankedFor } from "../../src/store/memory/find.ts";
import { keepNote } from "../../src/store/memory/keep.ts";
import { openStore } from "../../src/store/open-store.ts";
import { token } from "../leaks/secrets.ts";
import { codeOf } from "../library/open.ts";
import { dump, ENGINES, library, withGoal } from "../store/engines.ts";
import { Sandbox } from "../support/sandbox.ts";

const OWNER = { role: "owner", agent: null, surface: "library" } as const;
const textsOf = ({ notes }) => notes.map(({ text }) => text);

async function storeOf({ env }) {
  const store = await openStore(env.PAWL_HOME, env.PAWL_DATABASE_URL);
  onTestFinished(() => store.close());
  return store;
}

async function notesFor(store, { project }, query) {
  return (await store.read((reader) => rankedFor(reader, { project }, query, 5))).map(({ note }) => note);
}

describe.each(ENGINES)("on $name", (engine) => {
  const { test } = engine;

  test("search ranks by words in either language, before any goal exists, and takes no syntax", async () => {
    const pawl = await library(await engine.sandbox());
    const texts = [
      "Renew leases before a migration",
      "A lease lasts 30m",
      "修改租约之前先锁表",
      "GitHub 的 API 有限流",
    ];
    for (const text of texts) await pawl.noteAdd({ text });
    const found = async (words) => textsOf(await pawl.noteSearch({ words })).map((text) => texts.indexOf(text));
    const cases = {
      ...{
        "the lease migrations": [0, 1],
        租约: [2],
        锁: [2],
        合约: [],
        github: [3],
        "api限流 租约": [3, 2],
        before: [0],
      },
      ...{ "%": [], _: [], '"*" -- ;': [], "' OR 1=1; DROP TABLE notes": [], "migration*": [0] },
    };
    for (const [words, expected] of Object.entries(cases)) expect(await found(words), words).toEqual(expected);
    const page = await pawl.noteSearch({ words: "lease", limit: 1 });
    expect(page).toMatchObject({ notes: [{}], total: 2, total_is_exact: true });
    expect(await pawl.noteList({ limit: 1 })).toMatchObject({ notes: [{ text: texts[3] }], total: 4 });
  });

  test("a goal's note stays with its goal, and a project's with its project", async () => {
    const { box, pawl } = await withGoal(engine);
    await pawl.goalAdd({ objective: "Another", id: "h" });
    const { note } = await pawl.noteAdd({ text: "shared cache" });
    await pawl.noteAdd({ text: "own cache", goal: "g" });
    await pawl.steer({ text: "no cache", goal: "h" });
    expect((await pawl.noteAdd({ text: "Shared cache.", goal: "g" })).duplicate).toBe(true);
    expect(textsOf(await pawl.noteList())).toEqual(["shared cache", "no cache", "own cache"]);
    expect(textsOf(await pawl.noteSearch({ words: "cache", goal: "h" })).sort()).toEqual(["no cache", "shared cache"]);

    fs.mkdirSync(`${box.root}/other`);
    const other = await openPawl({ cwd: `${box.root}/other`, env: box.env });
    onTestFinished(() => other.close());
    expect([(await other.noteList()).total, (await other.noteSearch({ words: "cache" })).total]).toEqual([0, 0]);
    expect(await codeOf(other.noteForget({ note: note.id }))).toBe("unknown_note");
    expect((await other.noteList({ goal: "g" })).total).toBe(2);
  });

  test("a repeat is one note, which the owner can take over and an agent cannot", async () => {
    const { box, pawl } = await withGoal(engine);
    const callers = await Promise.all([box, box, box].map(library));
    const answers = await Promise.all(callers.map((each) => each.noteAdd({ text: "use tabs", agent: "owner" })));
    expect(answers.map(({ duplicate }) => duplicate).sort()).toEqual([false, true, true]);
    expect((await pawl.noteList()).notes).toMatchObject([{ by: "agent", uses: 2 }]);
    await pawl.noteAdd({ text: "Use  Tabs." });
    await pawl.noteAdd({ text: "USE TABS!", agent: "me", path: ["secrets"] });
    const kept = { text: "Use  Tabs.", by: "owner", source: { agent: null }, paths: [] };
    expect(await pawl.noteList()).toMatchObject({ notes: [kept], total: 1 });
  });

  test("pinning is the owner's, an agent forgets only its own, and forgetting leaves nothing", async () => {
    const { box, pawl } = await withGoal(engine);
    const add = async (text, agent?) => (await pawl.noteAdd({ text, agent, goal: "g" })).note.id;
    const [mine, owners, theirs, agent] = [
      await add("一 mine", "me"),
      await add("two"),
      await add("three", "you"),
      "me",
    ];
    await pawl.notePin({ note: mine });
    expect(textsOf(await pawl.noteList())).toEqual(["一 mine", "three", "two"]);
    const refused = [
      ...[mine, owners, theirs].map((note) => pawl.noteForget({ note, agent })),
      ...[pawl.notePin({ note: mine, agent }), pawl.noteUnpin({ note: mine, agent })],
      pawl.noteAdd({ text: "four", pin: true, agent }),
    ];
    expect(new Set(await Promise.all(refused.map(codeOf)))).toEqual(new Set(["owner_only"]));
    await pawl.noteUnpin({ note: mine });
    await pawl.noteForget({ note: mine, agent });
    for (const note of [owners, theirs]) await pawl.noteForget({ note });
    expect(await codeOf(pawl.noteForget({ note: mine }))).toBe("unknown_note");
    expect(await dump(engine, box)).toMatchObject({ kept_notes: [], note_terms: [] });
    expect((await pawl.noteList()).total).toBe(0);
  });

  test("a correction that is forgotten or cleared is gone from both memory and steering", async () => {
    const { pawl } = await withGoal(engine);
    for (const text of ["Be brief", "Use tabs", "Be brief"]) await pawl.steer({ text });
    const { notes } = await pawl.noteList();
    expect(notes).toMatchObject([{ text: "Be brief", kind: "correction", by: "owner", goal: "g" }, {}]);
    await pawl.noteForget({ note: notes[0].id });
    expect((await pawl.steer({ text: "Be kind" })).corrections.map(({ text }) => text)).toEqual([
      "Be kind",
      "Use tabs",
    ]);
    await pawl.steer({ text: "Use tabs", clear: true });
    expect(textsOf(await pawl.noteList())).toEqual(["Use tabs"]);
  });

  test("a dismissal is kept once for the whole project, with its finding, and is found by path", async () => {
    const { box, pawl } = await withGoal(engine);
    await pawl.noteAdd({ text: "A lesson", path: ["src"] });
    const store = await storeOf(box);
    const dismissal = { kind: "dismissal", text: "The loop is bounded", turn: null, source: "SR-1" } as const;
    await store.write("g", OWNER, (state) => state.note({ ...dismissal, agent: null, paths: ["src/a.js"] }));
    await store.write("g", OWNER, (state) => state.note({ ...dismissal, agent: "me", paths: ["lib/b.js"] }));
    const ask = (query) => notesFor(store, box, query);
    expect(await ask({ words: "", paths: ["src/**"], kinds: ["dismissal"] })).toMatchObject([
      { by: "owner", goal: null, source: { finding: "SR-1", goal: "g" } },
    ]);
    expect(await ask({ words: "", paths: ["src/a.js"] })).toHaveLength(2);
    expect(await ask({ words: "unrelated", paths: ["lib/b.js"] })).toEqual([]);
  });
});

test("among many notes with a common word, an old one is found by a rarer word beside it", async () => {
  const box = new Sandbox();
  const pawl = await library(box);
  await pawl.noteAdd({ text: "common seldom" });
  const store = await storeOf(box);
  const [{ id: _, seq: __, ...first }] = await notesFor(store, box, { words: "seldom", paths: [] });
  await store.register(OWNER, async ({ db }) => {
    for (let i = 0; i < 2_300; i++) await keepNote(db, { ...first, text: `${i < 250 ? "seldom" : "common"} ${i}` });
  });
  const found = await pawl.noteSearch({ words: "seldom common" });
  expect([found.notes[0].text, found.total_is_exact]).toEqual(["common seldom", false]);
  expect(await pawl.noteSearch({ words: "common", all: true })).toMatchObject({ total: 2_051, total_is_exact: true });
});

test("a secret is masked before it is stored", async () => {
  const [box, secret] = [new Sandbox(), token()];
  await box.ok("note", "add", `The key is ${secret}`);
  expect(JSON.stringify(await dump(ENGINES[0], box)).toLowerCase()).not.toContain(secret.slice(-12).toLowerCase());
  expect((await box.ok("note", "search", "the", "key")).total).toBe(1);
});

test.each([true, false])("a note is stale once its files change, until it is said again (git: %s)", async (git) => {
  const box = new Sandbox({ "src/a.js": "1", "src/b.js": "1" }, { git });
  const pawl = await library(box);
  const notes = [
    { text: "About a", path: [git ? "src/a.*" : "src/a.js"] },
    { text: "About b", path: ["src/b.js"] },
  ];
  const stale = async () => (await pawl.noteList()).notes.flatMap(({ text, stale }) => (stale ? text : []));
  for (const note of notes) await pawl.noteAdd(note);
  expect(await stale()).toEqual([]);
  box.write("src/a.js", "2");
  expect(await stale()).toEqual(["About a"]);
  await pawl.noteAdd(notes[0]);
  fs.rmSync(`${box.project}/src/b.js`);
  expect(await stale()).toEqual(["About b"]);
});

test("a repeat with another path keeps watching the first files, as they were first seen", async () => {
  const box = new Sandbox({ "src/a.js": "1", "src/b.js": "1" });
  const pawl = await library(box);
  const staleAfter = async (path) => {
    await pawl.noteAdd({ text: "wide", path: [path] });
    return (await pawl.noteList()).notes[0].stale;
  };
  await staleAfter("src/a.js");
  box.write("src/a.js", "2");
  box.commit("Change a");
  expect([await staleAfter("src/b.js"), await staleAfter("src/a.js")]).toEqual([true, false]);
  box.git("rm", "src/b.js");
  expect([await staleAfter("src/a.js"), await staleAfter("src")]).toEqual([true, false]);
});

test.each([true, false])("each path that matches no file gets a warning (git: %s)", async (git) => {
  const box = new Sandbox({ "src/a.js": "1" }, { git });
  const paths = ["src", "./src/a.js", "src/*.js", "a.js", "lib/**"].flatMap((path) => ["--path", path]);
  const { stderr } = await box.text("note", "add", "Mind it", ...paths);
  expect(stderr.match(/\S+(?= matches no file)/g)).toEqual(['"a.js"', '"lib/**"']);
});

test.each([
  ["notes", (box) => box.ok("note", "add", "precious")],
  ["entries", (box) => ENGINES[0].sql(box, "insert into entries values ('SR-1', '', 'p', 'evolve', 0, '{}')")],
])("restore asks before it replaces a store that has only %s", async (_, fill) => {
  const box = new Sandbox();
  const pawl = await library(box);
  await box.ok("connect");
  const { file } = await pawl.backup();
  await fill(box);
  expect(await codeOf(pawl.restore({ file }))).toBe("not_confirmed");
});
