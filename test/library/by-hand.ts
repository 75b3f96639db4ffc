import { join } from "node:path";
import { Sandbox } from "../support/sandbox.ts";
import { claimNew, open } from "./open.ts";

export async function withGoal(terms = {}) {
  const box = new Sandbox();
  const pawl = await open(box);
  await pawl.goalAdd({ objective: "Mend", id: "g", ...terms });
  return { box, pawl };
}

export function linkedWorktree(box, name) {
  box.git("worktree", "add", "-q", "-b", name, `../${name}`);
  return open(box, { cwd: join(box.root, name) });
}

/** Does a todo by hand that writes one file. */
export async function writeByHand(box, pawl, path, agent = "me") {
  const held = await claimNew(pawl, { title: `Write ${path}` }, agent);
  box.write(path, "text\n");
  await pawl.todoComplete({ ...held, evidence: "Written" });
}
