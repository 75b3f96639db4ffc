import { expect, onTestFinished, test } from "vitest";
import { SIZE } from "../../src/kernel/limits.ts";
import { rankedFor } from "../../src/store/memory/find.ts";
import { openStore } from "../../src/store/open-store.ts";
import { library, SQLITE, withGoal } from "../store/engines.ts";
import { Sandbox, say } from "../support/sandbox.ts";

async function chosen({ env, project }, query) {
  const store = await openStore(env.PAWL_HOME, undefined);
  onTestFinished(() => store.close());
  return (await store.read((reader) => rankedFor(reader, { project }, query, 10))).map(({ note }) => note.text);
}

test("no number of agents' notes pushes the owner's out of a reviewer's, and a pin lets one in", async () => {
  const box = new Sandbox({ "src/lease.js": "1" });
  const pawl = await library(box);
  await pawl.noteAdd({ text: "The lease is deliberate" });
  const add = (i) => pawl.noteAdd({ text: `lease queue ${i}`, agent: "bot" });
  const { note } = await add(0);
  for (let i = 1; i < 220; i++) await add(i);
  const forReviewer = () => chosen(box, { words: "lease queue", paths: [], isReviewer: true });
  await pawl.notePin({ note: note.id });
  expect(await forReviewer()).toEqual(["lease queue 0", "The lease is deliberate"]);
  await pawl.noteUnpin({ note: note.id });
  expect(await forReviewer()).toEqual(["The lease is deliberate"]);
});

test("notes that share only a broad path yield to a rare word, and to a note on the very file", async () => {
  const box = new Sandbox({ "src/a.js": "1", "src/b.js": "1" });
  const pawl = await library(box);
  await pawl.noteAdd({ text: "The retry backoff must stay under 30 seconds", agent: "bot" });
  await pawl.noteAdd({ text: "Keep it CommonJS", path: ["src/a.js"], agent: "bot" });
  for (let i = 0; i < 10; i++) await pawl.noteAdd({ text: `banana ${i}`, path: ["src"] });
  expect((await chosen(box, { words: "Change the backoff", paths: ["src/**"] }))[0]).toMatch(/backoff/);
  expect((await chosen(box, { words: "Tidy", paths: ["src/a.js"] }))[0]).toBe("Keep it CommonJS");
});

test("JSON holds many short pins, and with long notes a brief and a claim fit and count the rest", async () => {
  const { box, pawl } = await withGoal(SQLITE);
  for (let i = 0; i < 25; i++) await pawl.noteAdd({ text: `Short rule ${i}`, pin: true });
  for (const title of ["lease one", "lease two", "lease three"]) await box.ok("todo", "add", title);
  const agent = box.agent("echo $PAWL_TURN > out.txt");
  await box.text("run", "--turns", "1", ...agent.flags);
  expect(agent.calls()[0].brief).toMatchObject({ notes: { length: 25 }, notes_left_out: 0 });

  for (let i = 0; i < 16; i++) await pawl.noteAdd({ text: `lease ${i}${' "很长"'.repeat(300)}`, pin: i < 8 });
  await box.text("run", "--turns", "1", ...agent.flags);
  const { stdout } = await box.text("todo", "claim", "--agent", "me", "--json");
  for (const json of [JSON.stringify(agent.calls()[1].brief, null, 2), stdout]) {
    const { notes, notes_left_out } = JSON.parse(json);
    expect(Buffer.byteLength(json)).toBeLessThanOrEqual(SIZE.briefBytes);
    expect([notes.length + notes_left_out, notes[0].pinned, notes.at(-1).pinned]).toEqual([41, true, false]);
  }
});

test("a brief carries its goal's 20 latest lessons, after the notes that bear on it", async () => {
  const { box, pawl } = await withGoal(SQLITE);
  await pawl.noteAdd({ text: "A lease lasts 30m" });
  for (const title of ["Begin", "Renew the lease"]) await box.ok("todo", "add", title);
  const notes = Array.from({ length: 20 }, (_, i) => `wisdom${i}`);
  const agent = box.agent(`echo $PAWL_TURN > out.txt; ${say({ outcome: "done", notes })}`);
  await box.text("run", "--turns", "2", ...agent.flags);
  expect(agent.calls()[1].prompt.match(/wisdom\d+|lease lasts/g)).toEqual(["lease lasts", ...notes.toReversed()]);
});
