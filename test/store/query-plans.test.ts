import { expect, test, vi } from "vitest";
import { CHECK } from "../support/sandbox.ts";
import { library, SQLITE } from "./engines.ts";

const prepared = vi.hoisted(() => new Set<string>());

vi.mock("../../src/store/sqlite-driver.ts", async (importOriginal) => {
  const real = await importOriginal();
  return {
    openSqliteFile(path) {
      const file = real.openSqliteFile(path);
      const prepare = (sql) => prepared.add(sql) && file.prepare(sql);
      return { prepare, exec: (sql) => file.exec(sql), close: () => file.close() };
    },
  };
});

const GROWING =
  /"(todos|waits|gates|turns|charges|evidence|approvals|notes|kept_notes|note_terms|shelves|events|keyed_answers)"/;

/** A step reads what has piled up if it scans, sorts, or walks all of a goal's rows. */
function growsWithHistory(sql, step) {
  if (/^SCAN|TEMP B-TREE/.test(step)) return true;
  if (/\((project|shelf)=\?\)$/.test(step)) return true;
  return /\((goal_id|shelf=\? AND term)=\?\)$/.test(step) && !/order by "seq" desc limit/.test(sql);
}

test("no everyday command reads a goal's history or all of its todos", async () => {
  const box = await SQLITE.sandbox();
  const pawl = await library(box);
  // Migrating reads everything, once.
  prepared.clear();
  await pawl.goalAdd({ objective: "Keep going", id: "g", max_turns: 2 });
  const { todo } = await pawl.todoAdd({ title: "first", check: CHECK, key: "k" });
  await pawl.todoAdd({ title: "second", after: [todo.id], check: CHECK, agent: "a" });
  const { gate } = await pawl.ask({ title: "May I?", agent: "a" });
  await pawl.inbox();
  await pawl.inboxAnswer({ gate: gate.id, value: "yes" });
  await pawl.inboxLog();
  await pawl.inbox({ goal: "g" });
  await pawl.steer({ text: "Go slowly" });
  await pawl.steer({ clear: true });
  for (const text of ["The first is hard", "The first is short", "The first is hard"])
    await pawl.noteAdd({ text, path: ["answer.txt"], goal: "g" });
  const { notes } = await pawl.noteSearch({ words: "first hard" });
  await pawl.notePin({ note: notes[0].id });
  await pawl.noteForget({ note: notes[1].id });
  await pawl.noteList();
  for (const agent of ["a", "b"]) {
    await pawl.quotaShouldRun();
    const claimed = await pawl.todoClaim({ agent });
    await pawl.status();
    box.write("answer.txt", "42\n");
    await pawl.todoUpdate({ todo: claimed.todo.id, agent, note: "nearly" });
    await pawl.todoComplete({ todo: claimed.todo.id, agent });
    await pawl.quotaSpendSlot({ agent });
  }
  await pawl.todoShow({ todo: todo.id });
  await pawl.todoList();
  await pawl.history({ events: true });
  await pawl.goalCancel();

  const queries = [...prepared].filter((sql) => /^(select|update|delete)/.test(sql) && GROWING.test(sql));
  expect(queries.length).toBeGreaterThan(20);
  const [steps, costly] = [[], []];
  for (const sql of queries) {
    for (const { detail } of await SQLITE.sql(box, `explain query plan ${sql}`)) {
      steps.push(detail);
      if (growsWithHistory(sql, detail)) costly.push(`${sql}: ${detail}`);
    }
  }
  expect(costly).toEqual([]);
  expect(steps.join("\n")).toContain("todos_that_rested");
});
