import { expect, onTestFinished, vi } from "vitest";
import { openPawl, PawlError } from "../../src/index.ts";

/** Pawl in this process, on a sandbox's store. */
export async function open(box, { cwd = box.project, env = {} } = {}) {
  const pawl = await openPawl({ cwd, env: { ...box.env, ...env } });
  onTestFinished(() => pawl.close());
  return pawl;
}

/** The error that a call must end with. */
export async function refused(call) {
  const error = await call.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(PawlError);
  return error;
}

export async function codeOf(call) {
  return (await refused(call)).code;
}

/** Puts this process's clock forward until the test ends, or what is returned is called. */
export function skipMinutes(minutes) {
  const now = Date.now;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + minutes * 60_000);
  const restore = () => clock.mockRestore();
  onTestFinished(restore);
  return restore;
}

/** Every change to a goal leaves an event, so equal logs mean that nothing changed. */
export async function eventsOf(pawl, goal) {
  return (await pawl.history({ goal, events: true, all: true })).events;
}

/** Adds a todo as the owner, claims it, and returns what the tick's later steps take. */
export async function claimNew(pawl, todo, agent = "me") {
  const { id } = (await pawl.todoAdd(todo)).todo;
  await pawl.todoClaim({ todo: id, agent });
  return { todo: id, agent };
}
