import fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readWindow } from "../../src/providers/file-window.ts";
import { PLAN, withFile, withSteps } from "../contract/candidates.ts";
import { noise, privateKey, token } from "../leaks/secrets.ts";
import { claimNew, open, skipMinutes } from "../library/open.ts";
import { ENGINES, withGoal } from "../store/engines.ts";
import { CHECK, eventually, MEND, Sandbox, say, WRONG_ANSWER } from "../support/sandbox.ts";
import { serving, until } from "./rig.ts";

test("goals of every project come by who must act next", async () => {
  const box = new Sandbox();
  const [pawl, far] = [await open(box), await open(box, { cwd: join(box.write("../far/file", ""), "..") })];
  for (const id of ["paused", "ready", "running", "asking", "spent", "cancelled"]) {
    await pawl.goalAdd({ objective: id, id, max_turns: id === "spent" ? 1 : 9 });
    await pawl.todoAdd({ goal: id, title: "Sweep" });
  }
  await far.goalAdd({ objective: "Elsewhere", id: "proposed", agent: "me" });
  await pawl.goalPause({ id: "paused" });
  await pawl.goalCancel({ id: "cancelled" });
  await pawl.ask({ goal: "asking", title: "May I?" });
  await pawl.todoClaim({ goal: "running", agent: "ann" });
  await pawl.todoRelease({ todo: (await pawl.todoClaim({ goal: "spent", agent: "bob" })).todo.id });
  const { rows, actors } = await (await serving(box)).get("goals");
  expect(rows.map(({ id, actor }) => `${id} ${actor}`)).toEqual([
    ...[
      "proposed owner",
      "asking owner",
      "running agent",
      "ready runner",
      "spent clock",
      "paused nobody",
      "cancelled nobody",
    ],
  ]);
  expect(rows[2].running).toMatchObject([{ agent: "ann", title: "Sweep" }]);
  expect(actors).toEqual({ owner: 2, agent: 1, runner: 1, clock: 1, nobody: 2 });
});

describe.for(ENGINES)("on $name", (engine) => {
  engine.test("a list's pages hold each row once, across queues, and a page past the end is the last", async () => {
    const { box, pawl } = await withGoal(engine);
    const first = (await pawl.todoAdd({ title: "First" })).todo.id;
    const titles = Array.from({ length: 45 }, (_, n) => `Todo ${n}`);
    const ids: string[] = [];
    for (const [n, title] of titles.entries())
      ids.push((await pawl.todoAdd({ title, for: n < 25 ? "agent" : "owner" })).todo.id);
    await pawl.ask({ title: "May I?", blocks: ids.slice(0, 25) });
    await pawl.todoComplete({
      todo: first,
      agent: (await pawl.todoClaim({ agent: "me" })).turn.agent,
      evidence: "Did it",
    });
    await pawl.ask({
      title: "Tabs?",
      option: ["tabs", "spaces"],
      default: "tabs",
      reversible: true,
      detail: '"via":"owner"',
    });
    const server = await serving(box);
    const pages = [];
    for (const page of [1, 2, 9]) pages.push(await server.get(`goals/g/board/owner?page=${page}`));
    expect(pages.flatMap(({ rows }) => rows.map(({ title }) => title))).toEqual(titles);
    expect(pages[2]).toMatchObject({ page: 3, total: 45 });
    expect((await server.get("goals/g/turns")).rows).toMatchObject([{ number: 1, is_claim: true }]);
    expect((await server.get("decisions")).rows).toMatchObject([{ title: "Tabs?", via: "default", may_undo: true }]);
    const { totals } = await pawl.cost();
    for (const cost of [(await server.get("goals")).cost, (await server.get("goals/g/cost")).totals])
      expect(cost).toEqual(totals);
  });

  engine.test("search goes by the words that are shown, in any case and language", async () => {
    const { box, pawl } = await withGoal(engine);
    const secret = token();
    for (const title of ["Écrire la DOC", "迁移租约表", 'Quote "100%" right', `Rotate ${secret}`])
      await pawl.todoAdd({ title });
    await pawl.ask({ title: "Keep the doc?", no_block: true });
    await pawl.noteAdd({ text: "租约会过期" });
    const { turn } = await pawl.todoClaim({ agent: "me" });
    const server = await serving(box);
    const found = async (q) =>
      (await server.get(`search?q=${encodeURIComponent(q)}`)).hits.map(({ kind, title }) => `${kind} ${title}`);
    expect(await found("doc éCRIRE")).toEqual(["todo Écrire la DOC"]);
    expect(await found("keep")).toEqual(["goal Keep going", "gate Keep the doc?"]);
    expect(await found("租约")).toEqual(["todo 迁移租约表", "note 租约会过期"]);
    expect(await found('"100%"')).toEqual(['todo Quote "100%" right']);
    expect(await found(turn.id)).toEqual(["turn Écrire la DOC"]);
    expect(await found("rotate")).toEqual(["todo Rotate [masked]"]);
    for (const q of ["priority", "%%", secret.slice(0, 12)]) expect(await found(q), q).toEqual([]);
  });
});

test("cost over time has a step for each day of the owner's zone, the empty ones too", async () => {
  const box = new Sandbox(undefined, { env: { TZ: "Asia/Kathmandu" } });
  const pawl = await open(box);
  await pawl.goalAdd({ objective: "Tidy", id: "g" });
  for (const days of [-20, -19.6, -3]) {
    const restore = skipMinutes(days * 24 * 60);
    await pawl.todoComplete({ ...(await claimNew(pawl, { title: `Day ${days}` })), evidence: "Did it" });
    restore();
  }
  const { get } = await serving(box);
  const { steps, step_ms } = await get("goals/g/cost");
  const { days } = await box.ok("cost");
  expect([step_ms, steps.length]).toEqual([86_400_000, 18]);
  expect(steps.filter(({ turns }) => turns > 0).map(({ from, turns }) => [from, turns])).toEqual(
    days.toReversed().map(({ day, turns }) => [`${day}T00:00:00`, turns]),
  );

  const sums = async () => [(await get("goals/g/cost")).totals.turns, (await get("goals")).cost.turns];
  expect(await sums()).toEqual([3, 3]);
  await pawl.todoComplete({ ...(await claimNew(pawl, { title: "Today" })), evidence: "Did it" });
  expect(await sums()).toEqual([4, 4]);
});

test("each revision is held against the contract that it changed, and a draft that was turned down against none", async () => {
  const { box, file, amend } = await withFile();
  await box.ok("goal", "amend", "g", "--file", file({ ...PLAN, goal: "Something else" }));
  await box.ok("inbox", "answer", (await box.ok("inbox")).cards[0].id, "reject");
  await box.ok("goal", "edit", "--guard", "Be kind");
  await amend({ ...withSteps({ goal: "Mend it well" }), guards: ["Be kind"] });
  const { revisions, pending } = await (await serving(box)).get("goals/g/contract");
  const told = ({ revision, is_confirmed, changes }) => [
    revision,
    is_confirmed,
    changes?.map(({ change, name }) => `${change} ${name}`),
  ];
  expect(revisions.rows.map(told)).toEqual([
    [4, true, ["changed Step"]],
    [3, true, ["added Guards"]],
    [2, false, ["removed Objective", "added Objective"]],
    [1, true, undefined],
  ]);
  expect(pending).toBeNull();
});

test("a turn's diff has every kind of change, with secrets masked, and says what it leaves out", async () => {
  const lines = (count, what) => Array.from({ length: count }, (_, n) => `${what} line ${n}\n`).join("");
  const box = new Sandbox({
    ...WRONG_ANSWER,
    "old name.txt": lines(20, "Kept"),
    "gone.txt": "-- a/x\n",
    "link.txt": "text\n",
    "run.sh": "true\n",
  });
  const key = privateKey();
  const files = {
    "key.pem": key,
    '新 "文件".txt': "++ b/y\r\nno end",
    "long.txt": lines(2_000, "Long ".repeat(20)),
    "many.txt": lines(9_000, ""),
    "space ": "after\n",
    "huge.txt": lines(90_000, "Huge"),
    "wide.txt": `${"x ".repeat(990)}${token()}${" y".repeat(99)}\n`,
  };
  for (const [name, text] of Object.entries(files)) box.write(`../files/${name}`, text);
  const agent = box.agent(`cp "$ROOT"/files/* .; printf '\\0' > data.bin
mv 'old name.txt' 'new name.txt'; rm gone.txt; ln -sf answer.txt link.txt; chmod +x run.sh`);
  await box.exits(3, "run", "Mend", "--id", "g", "--check", CHECK, "--turns", "1", ...agent.flags);
  const server = await serving(box);
  const [turn] = (await server.get("goals/g/turns")).rows;
  const diff = await server.get(`turns/${turn.id}/diff`);
  const at = Object.fromEntries(diff.rows.map((file) => [file.path, file]));
  expect(at).toMatchObject({
    "data.bin": { change: "added", hunks: null },
    "huge.txt": { hunks: null },
    "gone.txt": { change: "deleted", hunks: [{ lines: ["--- a/x"] }] },
    "new name.txt": { change: "renamed", from: "old name.txt", hunks: [] },
    "link.txt": { modes: ["100644", "120000"], added: 1, removed: 1 },
    "run.sh": { modes: ["100644", "100755"] },
    "long.txt": { added: 2_000, is_cut: true },
    "many.txt": { added: 9_000, hunks: null },
    "space ": { hunks: [{ lines: ["+after"] }] },
    "wide.txt": { is_cut: true },
    "key.pem": { added: key.trim().split("\n").length, is_cut: false },
  });
  expect(at['新 "文件".txt'].hunks[0].lines).toEqual(["+++ b/y\r", "+no end", "\\ No newline at end of file"]);
  for (const hidden of [key.split("\n")[1], noise(8)]) expect(JSON.stringify(diff)).not.toContain(hidden);
});

test("a NUL does not hide a change to a test from its gate, which is found by the words that its reader sees", async () => {
  const box = new Sandbox({ ...WRONG_ANSWER, "test/a.js": "assert(works);\n" });
  const agent = box.agent(`printf '// \\0\\n' > test/a.js; ${say({ outcome: "ask" })}`);
  await box.exits(3, "run", "Mend", "--check", CHECK, ...agent.flags);
  const server = await serving(box);
  const { hits } = await server.send(`/api/search?q=${encodeURIComponent("接受")}`, {
    headers: { "accept-language": "zh" },
  });
  expect((await server.get(`gates/${hits[0].id}/diff`)).rows[0].hunks[0].lines).toEqual(["-assert(works);", "+// \0"]);
  expect(box.read((await box.ok("report", "--no-diff")).file)).not.toContain("assert(works)");
});

test("the owner's patterns mask words, and leave whole what the page links and acts by", async () => {
  const box = new Sandbox();
  const pawl = await open(box);
  await pawl.goalAdd({ objective: "Ship falcon", id: "falcon" });
  await pawl.ask({ title: "Is falcon ready?" });
  await pawl.configSet({
    name: "leaks.patterns",
    value: JSON.stringify(["falcon", "[0-9a-f]{32}", "\\d{4}-\\d\\d", "owner"]),
  });
  const server = await serving(box);
  const [card] = (await server.get("inbox")).cards;
  expect(card).toMatchObject({
    headline: "Is [masked] ready?",
    goal: "falcon",
    opened_at: expect.stringMatching(/^\d{4}-/),
  });
  expect((await server.get("goals")).rows[0].actor).toBe("owner");
  expect((await server.act("inbox-answer", { gate: card.id, value: "approve", seen: card.version })).status).toBe(200);
  expect(box.read((await pawl.report()).file)).not.toContain("falcon");
});

test("a store that is away is news, and so is its return, in every language", async () => {
  const box = new Sandbox();
  await box.ok("goal", "add", "Tidy");
  const server = await serving(box);
  await server.get("goals");
  const [file, aside] = ["pawl.db", "aside.db"].map((name) => join(box.env.PAWL_HOME, name));
  fs.renameSync(file, aside);
  const { heard, tellsOf } = await server.events();
  const inChinese = async () => (await server.send("/api/goals", { headers: { "accept-language": "zh" } })).status;
  expect([heard[0], await inChinese()]).toEqual(["fault", 503]);
  await tellsOf(() => fs.renameSync(aside, file));
  expect(await inChinese()).toBe(200);
});

test("a turn that changed nothing does not show the diff of the one before it", async () => {
  const box = new Sandbox();
  const agent = box.agent(`[ $N = 1 ] || exit 0; echo a > a.txt; ${say({ outcome: "progress" })}`);
  await box.exits(3, "run", "Mend", "--id", "g", "--check", CHECK, "--turns", "2", ...agent.flags);
  const server = await serving(box);
  const [second, first] = (await server.get("goals/g/turns")).rows;
  expect((await server.get(`turns/${first.id}/diff`)).rows).toMatchObject([{ path: "a.txt" }]);
  expect(await server.get(`turns/${second.id}/diff`)).toMatchObject({ total: 0, is_missing: false });
  fs.rmSync(join(box.project, ".git"), { recursive: true });
  expect((await server.get(`turns/${first.id}/diff`)).is_missing).toBe(true);
  expect((await server.get(`turns/${first.id}`)).turn).toMatchObject({ id: first.id, is_claim: false });
});

test("a running host's output is news, and its files are never read through a link", async () => {
  const box = new Sandbox();
  const agent = box.agent(`echo first; ${until("more")}; echo second; ${until("end")}; ${MEND}`);
  const run = box.start(["run", "Mend", "--id", "g", "--check", CHECK, ...agent.flags]);
  const server = await serving(box);
  const { id } = await eventually("a turn", async () => (await server.get("goals")).rows[0]?.running[0]);
  const output = async () => (await server.get(`turns/${id}/files/output`)).window?.text;
  await eventually("its output", async () => (await output()) === "first\n");
  await (await server.events()).tellsOf(() => box.write("../more", ""), "output");
  expect(await output()).toBe("first\nsecond\n");
  expect((await server.get(`turns/${id}/files/brief`)).window.text).toContain("# Pawl work turn");
  box.write("../end", "");
  await run.ended;
  const log = join(box.env.PAWL_HOME, "turns", id, "host.log");
  fs.rmSync(log);
  fs.symlinkSync(join(box.env.HOME, ".gitconfig"), log);
  expect(await output()).toBeUndefined();
});

test("a file's windows, read forwards or backwards, are the whole file in whole characters", () => {
  const path = new Sandbox({}, { git: false }).write("log", "");
  const texts = fc.array(fc.constantFrom("a", "\n", "租", "😀", "a long line with no end"), { maxLength: 40 });
  const property = fc.property(texts, fc.integer({ min: 8, max: 40 }), (parts, most) => {
    fs.writeFileSync(path, parts.join(""));
    let [forwards, backwards] = [readWindow(path, { from: 0 }, most), readWindow(path, {}, most)];
    const [ahead, behind] = [[forwards.text], [backwards.text]];
    while (forwards.end < forwards.size) {
      forwards = readWindow(path, { from: forwards.end }, most);
      ahead.push(forwards.text);
    }
    while (backwards.start > 0) {
      backwards = readWindow(path, { to: backwards.start }, most);
      behind.unshift(backwards.text);
    }
    expect([ahead.join(""), behind.join("")]).toEqual([parts.join(""), parts.join("")]);
    expect(Math.max(...[...ahead, ...behind].map((text) => Buffer.byteLength(text)))).toBeLessThanOrEqual(most + 1);
  });
  fc.assert(property, { seed: 8, numRuns: 200 });
});
