import { library } from "../store/engines.ts";
import { Sandbox } from "../support/sandbox.ts";

/** A project with these files, and ways to import them and to look at what came of it. */
export async function rig(files = {}, box = new Sandbox({}, { git: false })) {
  for (const [path, content] of Object.entries(files)) box.write(path, content);
  const pawl = await library(box);
  /** With titles in place of ids. */
  const todos = async (goal?: string) => {
    const all = (await pawl.todoList({ goal, all: true })).todos;
    const titled = (ids) => ids.map((id) => all.find((todo) => todo.id === id)?.title);
    return all.map((todo) => ({ ...todo, after: titled(todo.after), waits_on: titled(todo.waits_on) }));
  };
  return {
    box,
    pawl,
    todos,
    byTitle: async (goal?: string) => Object.fromEntries((await todos(goal)).map((todo) => [todo.title, todo])),
    cards: async () => (await pawl.inbox({ all: true })).cards,
    /** Saves a file anew, and imports it. */
    save(path, content, input = {}) {
      box.write(path, content);
      return pawl.import({ path, ...input });
    },
  };
}

export { issue, jsonl } from "./samples.ts";

export const said = ({ warnings }) => warnings.join("\n");
