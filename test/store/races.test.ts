import { fork } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished } from "vitest";
import { MIGRATIONS } from "../../src/store/migrations.ts";
import { ENGINES, library, withGoal } from "./engines.ts";

const RACERS = 5;
const times = (length, make) => Array.from({ length }, (_, i) => make(i));
const failures = (answers) => answers.filter(({ ok }) => !ok);
const successes = (answers) => answers.filter(({ ok }) => ok);

function nextMessage(child) {
  return new Promise((resolve, reject) => {
    child.once("message", resolve).once("close", (code) => reject(new Error(`A racer ended with ${code}.`)));
  });
}

/** Real processes, let go at one moment, each of which opens the store and makes its calls. Gives all their answers. */
async function race(box, callsOf) {
  const options = { cwd: box.project, env: box.env, execArgv: [] };
  const racers = times(RACERS, () => fork(join(import.meta.dirname, "racer.mjs"), options));
  onTestFinished(() => {
    for (const racer of racers) racer.kill();
  });
  await Promise.all(racers.map(nextMessage));
  for (const [i, racer] of racers.entries()) racer.send(callsOf(i));
  return (await Promise.all(racers.map(nextMessage))).flat();
}

describe.each(ENGINES)("processes that race on $name", (engine) => {
  const { test } = engine;

  test("to open a new store migrate it once, and each get a goal with an id of its own", async () => {
    const box = await engine.sandbox();
    const answers = await race(box, () => times(3, () => ["goalAdd", { objective: "Same words" }]));
    expect(failures(answers)).toEqual([]);
    expect(new Set(answers.map(({ goal }) => goal.id)).size).toBe(RACERS * 3);
    expect(await engine.sql(box, "select name from pawl_migrations")).toHaveLength(MIGRATIONS.length);
    expect(fs.readdirSync(box.env.PAWL_HOME).filter((name) => name.includes(".new"))).toEqual([]);
  });

  test("for one goal id leave one goal, and the others are told that it is taken", async () => {
    const box = await engine.sandbox();
    const answers = await race(box, (i) => [["goalAdd", { objective: `By ${i}`, id: "g" }]]);
    expect(failures(answers).map(({ code }) => code)).toEqual(times(RACERS - 1, () => "duplicate_id"));
    expect((await (await library(box)).goalShow()).goal.objective).toBe(successes(answers)[0].goal.objective);
  });

  test("for todos get each one once", async () => {
    const { box, pawl } = await withGoal(engine);
    const ids = [];
    for (let i = 0; i < 6; i++) ids.push((await pawl.todoAdd({ title: `todo ${i}`, path: [`file-${i}`] })).todo.id);
    const answers = await race(box, (i) => ids.map((todo) => ["todoClaim", { todo, agent: `agent-${i}` }]));
    const claimed = successes(answers).map(({ todo }) => todo.id);
    expect(claimed.sort()).toEqual(ids.sort());
    expect(failures(answers).filter(({ message }) => !message.includes("leased"))).toEqual([]);
    expect((await pawl.history()).total).toBe(6);
  });

  test("for a quota are granted exactly what it allows", async () => {
    const { box, pawl } = await withGoal(engine, { max_turns: 7 });
    for (let i = 0; i < 20; i++) await pawl.todoAdd({ title: `todo ${i}`, path: [`file-${i}`] });
    const answers = await race(box, (i) => times(4, () => ["todoClaim", { agent: `agent-${i}` }]));
    expect(successes(answers)).toHaveLength(7);
    expect(failures(answers).filter(({ message }) => !message.includes("7 of 7 turns"))).toEqual([]);
    expect((await pawl.quotaStatus()).quota.spent_slots).toBe(7);
  });

  test("with the same keys make each change once, and all get its answer", async () => {
    const { box, pawl } = await withGoal(engine);
    const calls = [
      ...times(4, (i) => ["todoAdd", { goal: "g", title: `todo ${i}`, key: `add-${i}` }]),
      ["todoClaim", { goal: "g", agent: "a", key: "claim" }],
      ["goalAdd", { objective: "Another", key: "goal" }],
    ];
    const answers = await race(box, () => calls);
    expect(failures(answers)).toEqual([]);
    expect(answers).toEqual(times(RACERS, () => answers.slice(0, calls.length)).flat());
    expect((await pawl.todoList({ goal: "g" })).total).toBe(4);
    expect((await pawl.goalList()).total).toBe(2);
  });

  test("with one key on different goals let only one of them use it", async () => {
    const { box, pawl } = await withGoal(engine);
    for (let i = 0; i < RACERS; i++) await pawl.goalAdd({ objective: "Mine", id: `g${i}` });
    const answers = await race(box, (i) => times(4, (k) => ["todoAdd", { goal: `g${i}`, title: "t", key: `k${k}` }]));
    expect(new Set(failures(answers).map(({ code }) => code))).toEqual(new Set(["key_reused"]));
    expect(successes(answers)).toHaveLength(4);
    expect(await engine.sql(box, "select id from todos")).toHaveLength(4);
  });

  test("to write settings and todos lose no write and no event", async () => {
    const { box, pawl } = await withGoal(engine);
    const answers = await race(box, (i) => [
      ...times(20, (k) => ["configSet", { name: "hosts.claude.model", value: `model-${i}-${k}` }]),
      ...times(5, (k) => ["todoAdd", { title: `todo ${i}-${k}` }]),
    ]);
    expect(failures(answers)).toEqual([]);
    const events = (await engine.sql(box, "select data from events order by seq")).map(({ data }) => JSON.parse(data));
    const changes = events.filter(({ type }) => type === "setting.changed");
    expect(changes).toHaveLength(RACERS * 20);
    expect((await pawl.configGet({ name: "hosts.claude.model" })).value).toBe(changes.at(-1).data.value);
    expect(events.filter(({ type }) => type === "todo.added")).toHaveLength(RACERS * 5);
    expect((await pawl.todoList()).total).toBe(RACERS * 5);
  });
});
