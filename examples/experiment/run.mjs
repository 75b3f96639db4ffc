// Improves a real classifier, which is trained and scored on held-out points at every evaluation.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beside, stage, word } from "../stage.mjs";

const { project, git, pawl, json, answer } = stage(beside(import.meta, "project"));

// Git ignores the data: points inside and outside a circle, with one label in 20 wrong.
const points = Array.from({ length: 600 }, (_, i) => {
  const [x, y] = [0.7548776662, 0.569840291].map((step) => ((i * step) % 1) * 4 - 2);
  return [x.toFixed(4), y.toFixed(4), Number(x * x + y * y < 2.5 !== (i % 20 === 0))].join(",");
});
writeFileSync(join(project, "points.csv"), `x,y,inside\n${points.join("\n")}\n`);

await pawl(
  ...["experiment", "start", "--eval", "node evaluate.mjs", "--metric", "loss", "--better", "lower"],
  ...["--params", "params.json", "--data", "points.csv", "--max-trials", "4"],
  ...["--host-command", `node ${word(beside(import.meta, "agent.mjs"))}`],
);
await answer("promote");
await answer("stop");
await pawl("run");
await pawl("goal", "land");

const { trials } = await json("experiment", "show");
assert.deepEqual(
  trials.map(({ status }) => status),
  ["baseline", "no_gain", "repeat", "promoted", "refused"],
);
assert.match(git("show", "main:model.mjs"), /x \* x/);
const [before, after] = [trials[0], trials[3]].map(({ runs }) => runs[0].metrics.accuracy);
assert.ok(after > before);
console.log(`\nHeld-out accuracy went from ${before} to ${after}.`);
