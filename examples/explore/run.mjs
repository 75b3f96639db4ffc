// Why does a till charge 19.98 for a mug that costs 19.99? A scripted agent explores the till's real code.
import assert from "node:assert/strict";
import { beside, stage, word } from "../stage.mjs";

const { pawl, json, git } = stage(beside(import.meta, "project"));
const agent = `${word(process.execPath)} ${word(beside(import.meta, "agent.mjs"))}`;

await pawl("explore", "start", "Why is the mug charged a cent short?", "--budget", "8", "--host-command", agent);
await pawl("explore", "report");
await pawl("explore", "export");

const { nodes, end, spent } = await json("explore", "export");
const having = (status) => nodes.filter((node) => node.status === status).map(({ text }) => text);
assert.deepEqual(having("supported"), ["Prices lose a cent when they are turned into cents"]);
assert.equal(having("refuted").length, 3);
assert.deepEqual(having("open"), ["The card terminal takes a cent off"]);
assert.equal(nodes.find(({ source }) => source?.quote === "mug,19.98").source.check, "not_found");
assert.deepEqual([end, spent], ["exhausted", 6]);
assert.equal(git("diff", "main", "pawl/explore"), "");
