import { readFileSync } from "node:fs";
import { train } from "./model.mjs";

let state = Number(process.env.PAWL_SEED ?? 1) * 7919 + 1;
function random() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}

// The seed decides which 200 points are held out.
const rows = readFileSync("points.csv", "utf8").trim().split("\n").slice(1);
const examples = rows
  .map((row) => row.split(",").map(Number))
  .map(([x, y, label]) => ({ point: [x, y], label, place: random() }))
  .sort((a, b) => a.place - b.place);
const heldOut = examples.splice(0, 200);
const predict = train(examples, JSON.parse(process.env.PAWL_PARAMS ?? readFileSync("params.json", "utf8")));

const chances = heldOut.map(({ point, label }) => (label ? predict(point) : 1 - predict(point)));
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const loss = mean(chances.map((chance) => -Math.log(Math.max(chance, 1e-9))));
console.log(JSON.stringify({ loss, accuracy: mean(chances.map((chance) => Number(chance > 0.5))) }));
