import { start } from "./stage.ts";

export function evolve(): void {
  const { git, pawl } = start(
    "project",
    "evolve",
    ["evolve-agent.mjs"],
    "A shop whose tests pass, and whose code is wrong",
  );
  console.log(
    "A small shop passes its tests and has three faults. Its reviewers and its fixer are scripted, not models,",
  );
  console.log(
    "and the first fix of one fault does not work. All else is the real Pawl: git, the store and the checks.",
  );
  const reviewers = [0, 1].flatMap((voice) => ["--reviewer-command", `node evolve-agent.mjs ${voice}`]);
  pawl("evolve", "--path", "src/**", "--check", "npm test", ...reviewers, "--host-command", "node evolve-agent.mjs");
  console.log("\n$ git log --oneline pawl/evolve");
  process.stdout.write(git("log", "--oneline", "pawl/evolve"));
  pawl("goal", "land");
}
