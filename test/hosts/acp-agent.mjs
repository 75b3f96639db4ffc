// An ACP agent that plays the script in the file that it is given, and notes beside it all that it hears.
import { spawn } from "node:child_process";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const file = process.argv[2];
const { replies = {}, turns, isStubborn } = JSON.parse(readFileSync(file, "utf8"));
const note = (what) => appendFileSync(`${file}.heard`, `${JSON.stringify(what)}\n`);
const print = (text) => new Promise((done) => process.stdout.write(text, done));
const send = (message) => print(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const update = (update) => send({ method: "session/update", params: { sessionId: "s", update } });
const waiting = new Map();
const OPTIONS = ["allow_always", "reject_always", "allow_once", "reject_once"].map((kind, i) => ({
  kind,
  optionId: `option ${i}`,
  name: "Yes",
}));

function request(method, params) {
  const id = `agent ${waiting.size}`;
  send({ id, method, params });
  return new Promise((resolve) => waiting.set(id, resolve));
}

async function isAllowed(toolCall) {
  const params = { sessionId: "s", toolCall: { toolCallId: `call ${waiting.size}`, ...toolCall }, options: OPTIONS };
  return (await request("session/request_permission", params)).result?.outcome.optionId === "option 2";
}

async function play(steps) {
  for (const step of steps) {
    if (step.ask && !(await isAllowed(step.ask))) return { result: { stopReason: "cancelled" } };
    if (step.write) writeFileSync(...step.write);
    if (step.say) await update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text: step.say } });
    if (step.update) await update(step.update);
    if (step.print) await print(step.print + "x".repeat(step.padding ?? 0) + (step.end ?? "\n"));
    if (step.trace) process.stderr.write(`pawl-trace ${JSON.stringify(step.trace)}\n`);
    if (step.request) await request(step.request, {});
    if (step.daemon) note({ daemon: spawn("sleep", ["600"], { detached: true, stdio: "ignore" }).pid });
    if (step.exit !== undefined) process.exit(step.exit);
    if (step.reply) return step.reply;
    if (step.hang) return new Promise((resolve) => waiting.set("cancel", () => resolve(step.hang)));
  }
  return { result: { stopReason: "end_turn" } };
}

note({ pid: process.pid, args: process.argv.slice(3), env: process.env });
if (isStubborn) for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => note({ signal }));
if (isStubborn) setInterval(() => {}, 1_000);
const USUAL = { initialize: { result: { protocolVersion: 1 } }, "session/new": { result: { sessionId: "s" } } };

createInterface(process.stdin).on("line", async (line) => {
  const message = JSON.parse(line);
  const { id, method } = message;
  note(message);
  if (!method) return waiting.get(id)?.(message);
  if (method === "session/cancel") return isStubborn || waiting.get("cancel")?.();
  if (method === "session/prompt") return send({ id, ...(await play(turns[process.env.PAWL_ROLE] ?? turns.any)) });
  const reply = [replies[method]].flat().length > 1 ? replies[method].shift() : [replies[method]].flat()[0];
  return reply === "never" || send({ id, ...(reply ?? USUAL[method] ?? { result: {} }) });
});
