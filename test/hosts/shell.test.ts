import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { SIZE } from "../../src/kernel/limits.ts";
import { CHECK, kindsOf, MEND, Sandbox, say } from "../support/sandbox.ts";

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
