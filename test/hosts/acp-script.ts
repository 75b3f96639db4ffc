import { join } from "node:path";
import { Sandbox } from "../support/sandbox.ts";
import { turnOf } from "./real-host.ts";

export const answer = (value) => ({ say: JSON.stringify(value) });
export const DONE = answer({ outcome: "done", summary: "Mended it." });
export const FIX = { ask: { kind: "edit", locations: [{ path: "answer.txt" }] }, write: ["answer.txt", "42\n"] };
export const running = (command) => ({ ask: { kind: "execute", title: "Run it", rawInput: { command } } });

/** A real process that speaks ACP. `steps` are for every role, or are given by role. */
export function scriptedAgent(steps, script = {}, box = new Sandbox()) {
  const turns = Array.isArray(steps) ? { any: steps } : steps;
  const file = box.write("../script.json", JSON.stringify({ turns, ...script }));
  const command = `exec node '${join(import.meta.dirname, "acp-agent.mjs")}' '${file}'`;
  const heard = () => (box.read(`${file}.heard`) ?? "").split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
  return {
    box,
    command,
    heard,
    methods: () => heard().flatMap(({ method, signal }) => method ?? signal ?? []),
    turn: (job = {}, host = "acp") =>
      turnOf(host, box, { program: host === "acp" ? command : box.program(host, `${command} "$@"`), ...job }),
  };
}
