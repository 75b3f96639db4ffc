// A goal that is done only when Pawl has measured its work as faster than its base.
import assert from "node:assert/strict";
import { beside, stage, word } from "../stage.mjs";

const { git, pawl, json } = stage(beside(import.meta, "project"));
const agent = `node ${word(beside(import.meta, "agent.mjs"))}`;
const method = ["--command", "node bench.mjs", "--metric", "ms", "--better", "lower", "--runs", "10", "--warmup", "1"];

const goal = ["Speed up unique()", "--id", "unique", "--check", "node check.mjs", "--host-command", agent];
await pawl("benchmark", "require", "faster", ...goal, ...method);
assert.equal((await json("goal", "show", "unique")).goal.status, "done");
assert.equal(git("diff", "--name-only", "main", "pawl/unique"), "unique.mjs");

// Any two commits can be measured with no goal, and their samples kept.
await pawl(
  "benchmark",
  "run",
  "--baseline",
  "main",
  "--candidate",
  "pawl/unique",
  ...method,
  "--save",
  "../samples.csv",
);
const { verdict } = await json("benchmark", "compare", "--baseline", "../samples.csv", "--better", "lower");
assert.equal(verdict, "better");
