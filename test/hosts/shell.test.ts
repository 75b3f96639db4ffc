import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { salvageUsage } from "../../src/hosts/salvage.ts";
import { SIZE } from "../../src/kernel/limits.ts";
import { NO_USAGE } from "../../src/kernel/turn.ts";
import { CHECK, kindsOf, MEND, Sandbox, say } from "../support/sandbox.ts";
import { turnOf } from "./real-host.ts";

const run = (box, code, command, ...flags) =>
  box.exits(code, "run", "Mend the answer", "--id", "g", "--check", CHECK, "--host-command", command, ...flags);

test("a script is given its brief, its variables and the owner's settings", async () => {
  const box = new Sandbox();
  box.program("agent", `{ printf '%s\\n' "$PAWL_ROLE" "$PAWL_MODEL" "$PAWL_TURN" "$@"; head -1; } > ~/seen; ${MEND}`);
  await box.ok("config", "set", "hosts.shell.args", JSON.stringify(["two words", "$HOME's"]));
  const { turns } = await run(box, 0, "agent", "--model", "small");
  expect(box.read("../home/seen")).toBe(`work\nsmall\n${turns[0].id}\ntwo words\n$HOME's\n# Pawl work turn\n`);
});

const TEXT = JSON.stringify({ outcome: "done", summary: "修好了" }, null, 2);
test.for([
  ["UTF-8 with a byte order mark and CRLF", Buffer.from(`\ufeff${TEXT.replaceAll("\n", "\r\n")}\r\n`)],
  ["UTF-16, little-endian", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
  ["UTF-16, big-endian", Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16()],
])("a result in %s is read", async ([, bytes]) => {
  const box = new Sandbox();
  const { turns } = await run(box, 0, `${MEND}; cp '${box.write("../result", bytes)}' "$PAWL_RESULT"`);
  expect(turns).toMatchObject([{ result_kind: "validated_completion", summary: "修好了" }]);
});

test.for([
  ["echo '{oops' >", "not JSON"],
  ["touch", "empty"],
  ["mkdir", "not a file"],
  ["mkfifo", "not a file"],
  ["head -c 5000000 /dev/zero >", "larger than"],
])("a result made by `%s` is a failed turn, and nothing lands", async ([make, words]) => {
  const box = new Sandbox();
  const { turns } = await run(box, 3, `${MEND}; ${make} "$PAWL_RESULT"`, "--turns", "1");
  expect(turns).toMatchObject([{ result_kind: "validation_failed", reason: expect.stringContaining(words) }]);
  expect(box.onBranch("g", "answer.txt")).not.toBe("42");
});

test.for(["no-such-agent", "./answer.txt"])("the command %s cannot start, and is one gate", async (command) => {
  const box = new Sandbox();
  expect(kindsOf(await run(box, 3, command))).toEqual(["host_failure"]);
  expect((await box.ok("inbox")).cards).toMatchObject([{ must_know: expect.stringContaining(command) }]);
});

test("a host that exits non-zero has failed whatever it says, and its cost counts", async () => {
  const usage = { input_tokens: 7, output_tokens: 3, cost_usd: 0.25 };
  const command = `${MEND}; ${say({ outcome: "done", usage })}; exit 9`;
  const { turns } = await run(new Sandbox(), 3, command, "--turns", "1");
  expect(turns).toMatchObject([{ result_kind: "host_failure", reason: "The host exited 9.", usage }]);
});

test.for([
  ["in one line", "head -c 100000000 /dev/zero"],
  ["in short lines", "yes 'still working' | head -c 100000000"],
])("a host that ignores stdin and prints 100 MB %s floods neither the terminal nor the log", async ([, flood]) => {
  const box = new Sandbox();
  const command = `exec <&-; ${flood}; ${MEND}`;
  const { code, stdout, stderr } = await box.text("run", "Mend", "--check", CHECK, "--host-command", command);
  expect(code).toBe(0);
  expect(stdout.length + stderr.length).toBeLessThan(100_000);
  const log = execFileSync("find", [box.env.PAWL_HOME, "-name", "host.log"], { encoding: "utf8" }).trim();
  expect(statSync(log).size).toBe(SIZE.hostLogBytes);
});

test("a flood of lines is not a flood of activity", async () => {
  const seen = [];
  const program = "yes 'still working' | head -1000000; sleep 1.1; echo last";
  await turnOf("shell", new Sandbox({}, { git: false }), { program, onActivity: (text) => seen.push(text) });
  expect(seen.length).toBeLessThan(10_000);
  expect([seen[0], seen.at(-1)]).toEqual(["still working", "last"]);
});

test("the usage in a result outlives the runner, and no result is unknown usage", async () => {
  const box = new Sandbox({}, { git: false });
  expect(await salvageUsage("shell", box.project, {})).toEqual(NO_USAGE);
  box.write("result.json", JSON.stringify({ outcome: "finished", usage: { cost_usd: 2 } }));
  expect(await salvageUsage("shell", box.project, {})).toEqual({ ...NO_USAGE, costUsd: 2 });
});

test("a secret in a result is masked where it lies, and a file that the result links to is left as it is", async () => {
  const secret = "k3Jx9fQ2mVb7Lw0pZr5T";
  const box = new Sandbox({ mine: JSON.stringify({ outcome: "done", summary: secret }) }, { git: false });
  const env = { ...box.env, ANTHROPIC_API_KEY: secret };
  const { end } = await turnOf("shell", box, { env, program: 'ln -s "$PWD/mine" "$PAWL_RESULT"' });
  expect(end.kind).toBe("result");
  expect(JSON.parse(box.read("../turn/result.json")).summary).not.toContain(secret);
  expect(box.read("mine")).toContain(secret);
});
