import { expect, test } from "vitest";
import { CHECK, MEND, Sandbox, say, WRONG_ANSWER } from "../support/sandbox.ts";
import { inTerminal, terminal } from "../support/terminal.ts";

const SPINNER = /[⠀-⣿]/g;
const HOLD = 'until [ -f "$ROOT/go" ]; do sleep 0.05; done';

inTerminal("the live line has the turn, time, cost and activity, and leaves no trace", async () => {
  const box = new Sandbox();
  const paid = say({ outcome: "done", usage: { cost_usd: 0.25 } });
  const agent = box.agent(`if [ $N = 2 ]; then echo "reading 答案"; ${HOLD}; ${MEND}; fi; ${paid}`);
  const { shows } = terminal(box, ["run", "Mend", "--id", "g", "--check", CHECK, ...agent.flags]);
  await shows(/^[⠀-⣿] turn 2 · \d[\dms ]*, \$0\.25 · reading 答案$/m);
  box.write("../go", "");
  const screen = await shows(/exit \d/);
  expect(screen).toMatch(
    /validation_failed[\s\S]*validated_completion[\s\S]*Proven[\s\S]*\$0\.50[\s\S]*Next: pawl goal land g\nexit 0/,
  );
  expect(screen).not.toMatch(SPINNER);
});

inTerminal("wide text in a narrow terminal does not make the live line wrap", async () => {
  const box = new Sandbox();
  const agent = box.agent(`echo ${"宽".repeat(60)}; ${HOLD}; ${MEND}`);
  const { shows } = terminal(box, ["run", "Mend", "--check", CHECK, ...agent.flags], 40);
  await shows(/turn 1 · .*宽/);
  box.write("../go", "");
  expect(await shows(/exit 0/)).not.toMatch(SPINNER);
});

inTerminal("Ctrl-C stops the host, and the next run goes on from its edits", async () => {
  const box = new Sandbox();
  const agent = box.agent(`if [ $N = 1 ]; then ${MEND}; echo $$ > "$ROOT/pid"; echo thinking; ${HOLD}; fi`);
  const { shows, press } = terminal(box, ["run", "Mend", "--id", "g", "--check", CHECK, ...agent.flags]);
  await shows(/· thinking/);
  press("C-c");
  expect(await shows(/exit \d/)).toMatch(/nothing is lost[\s\S]*Not proven[\s\S]*Next: pawl run --goal g\nexit 3/);
  expect(() => process.kill(Number(box.read("../pid")), 0)).toThrow();
  await box.ok("run", ...agent.flags);
  expect(box.onBranch("g", "answer.txt")).toBe("42");
});

const NEW_PROJECT = { ...WRONG_ANSWER, Makefile: `test:\n\t${CHECK}\n`, ".gitignore": ".env\n", ".env": "MODE=test\n" };

inTerminal("the first run offers the test command, git init and the .env", async () => {
  const box = new Sandbox(NEW_PROJECT, { git: false });
  box.program("make", CHECK);
  const { shows, press } = terminal(
    box,
    ["run", "Mend", "--id", "g", ...box.agent(`test -f .env && ${MEND}`).flags],
    200,
  );
  for (const question of [
    /done when "make test" passes\?\n.*Yes \//,
    /git init.*\n.*Yes \//,
    /Copy .*\.env.*\n.*Yes \//,
  ]) {
    await shows(question);
    press("Enter");
  }
  expect(await shows(/exit \d/)).toContain("exit 0");
  expect([box.onBranch("g", "answer.txt"), box.onBranch("g", ".env")]).toEqual(["42", undefined]);
});

for (const [key, exit] of [
  ["n", "exit 2"],
  ["C-c", "exit 1"],
]) {
  inTerminal(`${key} at the proposed check makes no goal`, async () => {
    const box = new Sandbox(NEW_PROJECT);
    const { shows, press } = terminal(box, ["run", "Mend", ...box.agent(MEND).flags]);
    await shows(/Yes \//);
    press(key);
    expect(await shows(/exit \d/)).toContain(exit);
    expect((await box.ok("status")).goals).toEqual([]);
  });
}

inTerminal("with --consumer ai a run asks nothing, though it has a terminal", async () => {
  const box = new Sandbox(NEW_PROJECT);
  const { shows } = terminal(box, ["--consumer", "ai", "run", "Mend", ...box.agent(MEND).flags]);
  expect(await shows(/exit \d/)).toMatch(/--yes[\s\S]*exit 2/);
});

test("piped, a run prints plain lines: each turn, its activity, each check, and the end", async () => {
  const box = new Sandbox();
  const { stdout } = await box.text(
    "run",
    "Mend",
    "--id",
    "g",
    "--check",
    CHECK,
    ...box.agent(`echo editing; ${MEND}`).flags,
  );
  expect(stdout).toMatch(
    /before the work: exited 1[\s\S]*Turn 1[\s\S]*│ editing[\s\S]*with the change: passed[\s\S]*So far:[\s\S]*Proven/,
  );
  expect(stdout).toMatch(/Next: pawl goal land g\n$/);
  expect(stdout.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
});
