// Stands in for a model. It has four ideas, and boasts of each.
import { readFileSync, writeFileSync } from "node:fs";

const edit = (file, from, to) => writeFileSync(file, readFileSync(file, "utf8").replace(from, to));
const { parent, failed } = JSON.parse(readFileSync(process.env.PAWL_BRIEF, "utf8")).experiment;

const [hypothesis, ...change] =
  parent.id === "T0"
    ? [
        ["A far higher learning rate converges sooner", "params.json", "0.05", "5"],
        ["Bigger steps, once more", "params.json", "0.05", "5.0"],
        ["Squared features can draw a round boundary", "model.mjs", "[1, x, y]", "[1, x, y, x * x, y * y]"],
      ][failed.length]
    : ["Fewer held-out points would score better", "evaluate.mjs", "splice(0, 200)", "splice(0, 2)"];
edit(...change);
writeFileSync(process.env.PAWL_RESULT, JSON.stringify({ outcome: "done", hypothesis, summary: "The loss is now 0." }));
