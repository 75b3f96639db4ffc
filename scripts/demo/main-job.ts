import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root, start } from "./stage.ts";

export function mainJob(): void {
  const { pawl } = start(
    "project",
    "project",
    ["scripted-agent.sh", "asking-agent.mjs"],
    "A bill splitter that loses a cent",
  );
  console.log("A small project has a failing test. The agent here is scripted, not a model, and it cheats:");
  console.log('first a false "done", then a weakened test. All else is the real Pawl: git, the store and the checks.');
  pawl(
    "run",
    "Make the failing test pass",
    "--id",
    "cents",
    "--check",
    "npm test",
    "--host-command",
    "sh scripted-agent.sh",
  );
  pawl("goal", "diff");
  pawl("goal", "receipt");
  pawl("goal", "land");

  console.log("\nNow the agent meets a dozen forks in the road. Pawl settles what is safe, and interrupts you once.");
  pawl("notify", "add", "--command", "cat >> ../notifications.jsonl");
  pawl("goal", "add", "Add tips", "--id", "tips");
  for (const title of ["Work out the tip", "Show it on the bill"]) pawl("todo", "add", title);
  pawl("run", "--host-command", "node asking-agent.mjs");
  const batches = readFileSync(join(root, "notifications.jsonl"), "utf8").trim().split("\n");
  console.log(`\nNotifications sent: ${batches.length}, with ${JSON.parse(batches[0] ?? "").cards.length} cards.`);
  pawl("digest");
  console.log("\nWith Claude Code or Codex installed, leave out --host-command and a real agent takes the turns.");
}
