import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { codeOf, open, refused } from "../library/open.ts";
import { held, hold, isRunning, ownersState } from "../runner/rig.ts";
import { testNeeding } from "../support/needs.ts";
import { BIN, CHECK, eventually, MEND, Sandbox, say, WRONG_ANSWER } from "../support/sandbox.ts";
import { sample, standing } from "./sample.ts";

const snapshotOf = (box) => ({ commit: box.git("rev-parse", "HEAD"), tree: box.git("rev-parse", "HEAD^{tree}") });

/** A project whose second commit mends the answer. `verify` checks a receipt that claims what it is given. */
async function mended(options?) {
  const box = new Sandbox({ ...WRONG_ANSWER, ".gitignore": ".env\n" }, options);
  const start = snapshotOf(box);
  box.write("answer.txt", "42\n");
  box.commit("mend");
  const head = snapshotOf(box);
  const pawl = await open(box);
  const save = ({ goal = {}, ...rest } = {}) =>
    box.write("../receipt.md", sample({ checks: [CHECK], ...rest, goal: { start, head, ...goal } }).markdown);
  const verify = (claims?, input = {}, call = {}) => pawl.verify({ receipt: save(claims), yes: true, ...input }, call);
  return { box, pawl, start, head, save, verify };
}

const scratchOf = (box) => fs.readdirSync(join(box.env.PAWL_HOME, "scratch"));

test("a run's receipt is verified in another clone, with no store, in either form", async () => {
  const box = new Sandbox();
  const agent = box.agent(`if [ $N = 2 ]; then ${MEND}; ${say({ outcome: "done", usage: { cost_usd: 0.25 } })}; fi`);
  await box.ok("run", "Mend", "--id", "g", "--check", CHECK, "--setup", "echo >> $HOME/setups", ...agent.flags);
  const { stdout: markdown } = await box.text("goal", "receipt");
  expect(markdown).toContain(
    `| C1 | \`${CHECK}\` | red | ✅ passed | \`${box.git("rev-parse", "--short=12", "pawl/g^{tree}")}\` |`,
  );
  expect(markdown).toMatch(/Change: 1 file[\s\S]*Tokens: unknown\n- Cost: \$0\.25 \+ 1 turn unknown\n- Wasted: 50%/);
  await (await open(box)).goalReceipt({ out: "../receipt.json" });

  const other = new Sandbox({}, { git: false });
  other.git("clone", "-q", "--no-local", box.project, ".");
  const json = join(box.root, "receipt.json");
  expect(await other.exits(3, "verify", json)).toMatchObject({
    verdict: "not_run",
    commands: [
      { purpose: "setup", command: "echo >> $HOME/setups" },
      { purpose: "check", command: CHECK },
    ],
  });
  expect(other.read("../home/setups")).toBeUndefined();

  other.write("answer.txt", "mine\n");
  const before = ownersState(other);
  const input = Buffer.from(`\ufeffSee below.\r\n${markdown.replaceAll("\n", "\r\n")}`, "utf16le");
  const piped = spawnSync(process.execPath, [BIN, "verify", "-", "--yes"], {
    cwd: other.project,
    env: other.env,
    input,
  });
  expect(String(piped.stdout)).toMatch(/✓ C1 was red before.*\n✓ C1 passes.*\n! .*HEAD has other files.\nVerified/);
  expect(piped.status).toBe(0);
  expect(other.read("../home/setups")).toBeDefined();
  expect([ownersState(other), scratchOf(other), other.read("../data/pawl.db")]).toEqual([before, [], undefined]);

  other.write("../edited.json", box.read(json).replace(`"${CHECK}"`, '"touch $HOME/ran"'));
  expect((await other.exits(1, "verify", "../edited.json", "--yes")).error.code).toBe("receipt_altered");
});

test("a false claim is refuted, whatever the checksum says", async () => {
  const { box, start, head, verify } = await mended();
  const fails = await refused(verify({ goal: { head: start } }));
  expect(fails).toMatchObject({ exitCode: 1, code: "claim_refuted" });
  expect(fails.fields.claims).toMatchObject([
    { holds: true },
    { claim: "passes", holds: false, output: "the answer is 41\n" },
  ]);
  expect((await refused(verify({ checks: ["true"] }))).fields.claims).toMatchObject([
    { claim: "red_before", holds: false },
    { holds: true },
  ]);
  expect((await refused(verify({ contract: { setup: "false" } }))).fields.claims).toMatchObject([
    { holds: null },
    { holds: false, detail: "setup exited 1" },
  ]);
  expect(await codeOf(verify({ goal: { head: { ...head, commit: start.commit } } }))).toBe("receipt_altered");
  expect(scratchOf(box)).toEqual([]);
});

test("squashed work is found by its tree, and a missing start is said to be unchecked", async () => {
  const { box, head, verify } = await mended();
  const gone = { commit: "1".repeat(40), tree: "2".repeat(40) };
  expect(await verify({ goal: { start: gone, head: { ...head, commit: gone.commit } } })).toMatchObject({
    ...{ verdict: "verified", work: head, is_head: true },
    claims: [{ holds: null, detail: "the start is not here" }, { holds: true }],
  });
  expect(await refused(verify({ goal: { head: gone } }))).toMatchObject({
    code: "tree_missing",
    hint: expect.stringContaining(`git fetch origin ${gone.commit}`),
  });
  box.write("loose.txt", "");
  box.git("add", "-A");
  expect(await codeOf(verify({ goal: { head: { ...gone, tree: box.git("write-tree") } } }))).toBe("tree_missing");
});

test("an honest receipt of unfinished work is never verified as done", async () => {
  const { head, verify } = await mended();
  const standings = { C1: standing(false, true, head.tree), C2: standing(false, false, head.tree) };
  expect(await verify({ checks: [CHECK, "false"], goal: { status: "active", standings } })).toMatchObject({
    verdict: "incomplete",
    gaps: [expect.stringContaining("unfinished"), "C2 is not shown to pass."],
  });
  expect((await verify({ checks: [] })).verdict).toBe("incomplete");
});

test("checks get no model key, and of the user's files only those named by --copy", async () => {
  const { box, verify } = await mended({ env: { ANTHROPIC_API_KEY: "dummy" } });
  box.write(".env", "MODE=test\n");
  const claims = { checks: [`test -z "$ANTHROPIC_API_KEY" && test -f .env && ${CHECK}`], contract: { copy: [".env"] } };
  expect(await codeOf(verify(claims))).toBe("claim_refuted");
  expect((await verify(claims, { copy: [".env"] })).verdict).toBe("verified");
});

test("a check that hangs is ended by the timeout or by a signal, and leaves nothing", async () => {
  const { box, head, verify } = await mended();
  const claims = { checks: [hold(box)], goal: { standings: { C1: standing(false, true, head.tree) } } };
  const stop = new AbortController();
  const stopped = codeOf(verify(claims, {}, { signal: stop.signal }));
  const pid = await held(box);
  stop.abort();
  expect([await stopped, isRunning(pid)]).toEqual(["interrupted", false]);
  expect((await refused(verify(claims, { timeout: "1s" }))).fields.claims[0].detail).toMatch(/^timed out/);
  expect(scratchOf(box)).toEqual([]);
});

test("bad input and agents are refused", async () => {
  const { box, pawl, verify, save } = await mended();
  expect(await codeOf(verify({}, { agent: "a" }))).toBe("owner_only");
  for (const receipt of ["missing.md", ".", "/dev/zero"])
    expect(await codeOf(pawl.verify({ receipt }))).toBe("bad_value");
  expect(await codeOf((await open(box, { cwd: box.root })).verify({ receipt: save() }))).toBe("no_git");
  await pawl.goalAdd({ objective: "Tidy" });
  expect(await codeOf(pawl.goalReceipt({ out: "r.md", agent: "a" }))).toBe("owner_only");
  expect(await codeOf(pawl.goalReceipt({ out: "no/such/r.md" }))).toBe("cannot_write");
});

test("a receipt holds no secret or private path, and a command that lost one is not run", async () => {
  const secret = ["ghp", "Zx81Qw7Er5Ty3Ui9Op2As4Df6Gh0Jk1Lm8Nb"].join("_");
  const box = new Sandbox();
  const pawl = await open(box);
  await pawl.goalAdd({
    objective: `See ${box.env.HOME}/notes, with ${secret}`,
    check: [`test -d ${box.project} && ${CHECK}`],
  });
  await pawl.configSet({ name: "leaks.patterns", value: "Bluebird" });
  await pawl.ask({
    title: `Bluebird: use ${box.env.PAWL_HOME}/x?`,
    default: `/home/${"ann"}/y`,
    reversible: true,
    stakes: "low",
  });
  await pawl.run({ host_command: MEND });
  const { receipt, markdown, file } = await pawl.goalReceipt({ out: "../r.md" });
  expect(JSON.stringify([receipt, markdown])).not.toMatch(new RegExp(`${box.root}|ann/|${secret}`));
  expect(receipt.decisions).toMatchObject([{ title: "[masked]: use $PAWL_HOME/x?", answer: "~/y", by: "default" }]);
  expect(await pawl.verify({ receipt: file, yes: true })).toMatchObject({ verdict: "incomplete", commands: [] });

  fs.rmSync(box.project, { recursive: true });
  const elsewhere = await open(box, { cwd: box.root });
  expect((await elsewhere.goalReceipt({ id: receipt.goal.id })).receipt.diff).toEqual({ ...receipt.diff, files: null });
});

test("a weakened check that the owner accepted is on the receipt", async () => {
  const box = new Sandbox();
  const pawl = await open(box);
  const host_command = "echo true > check.sh";
  const { cards } = await pawl.run({ objective: "Mend", check: [CHECK], host_command });
  expect((await pawl.goalReceipt()).markdown).toMatch(/Not done.*0 of 1.*1 open gate[\s\S]*test changes\n\nNone/);
  await pawl.inboxAnswer({ gate: cards[0].id, value: "accept" });
  await pawl.run({ host_command });
  const { receipt } = await pawl.goalReceipt();
  expect(receipt).toMatchObject({ outcome: "done", test_changes: [{ files: ["check.sh"] }], decisions: [] });
  expect(box.git("diff", receipt.test_changes[0].from, receipt.test_changes[0].to)).toContain("+true");
});

const inTerminal = testNeeding("tmux", spawnSync("tmux", ["-V"]).status === 0);

inTerminal("a terminal shows each command whole before it asks, and Enter alone runs nothing", async () => {
  const { box, save } = await mended();
  const check = `echo >> $HOME/ran; : ${"x".repeat(700)} \u001b[2K\r; ${CHECK}`;
  const script = `for i in 1 2; do pawl verify ${save({ checks: [check] })}; echo "exit $?"; done; read end`;
  const tmux = (...words) =>
    execFileSync("tmux", ["-u", "-f", "/dev/null", "-S", join(box.root, "tmux"), ...words], {
      env: { ...box.env, SHELL: "/bin/sh" },
      encoding: "utf8",
    });
  const server = tmux("new-session", "-d", "-P", "-F", "#{pid}", "-y", "200", "-c", box.project, "sh", "-c", script);
  onTestFinished(() => void process.kill(Number(server)));
  const screen = () => tmux("capture-pane", "-p", "-J");
  const shows = (pattern) => eventually(String(pattern), () => pattern.test(screen()));
  await shows(/Yes \//);
  expect(screen()).toContain(JSON.stringify(check));
  tmux("send-keys", "Enter");
  await shows(/exit 3[\s\S]*Yes \//);
  expect(box.read("../home/ran")).toBeUndefined();
  tmux("send-keys", "y");
  await shows(/Verified.*\nexit 0/);
});
