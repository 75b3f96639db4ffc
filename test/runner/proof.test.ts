import { expect, test } from "vitest";
import { CHECK, kindsOf, MEND, Sandbox, WRONG_ANSWER } from "../support/sandbox.ts";
import { DONE, isRunning, job, REFUSED } from "./rig.ts";

test("a turn that breaks a proven criterion is refused, though its own check passes", async () => {
  const box = new Sandbox();
  await box.ok("goal", "add", "Keep it", "--id", "g", "--check", "test ! -e broken");
  await box.ok("todo", "add", "Mend", "--check", CHECK);
  const run = await box.ok("run", ...box.agent(`${MEND}; [ $N = 1 ] && touch broken || rm broken`).flags);
  expect(kindsOf(run)).toEqual([REFUSED, DONE]);
  expect(run.turns[0].reason).toContain("breaks C1");
});

test("a proven check that fails once is a flake, and not the turn's fault", async () => {
  const box = new Sandbox();
  const run = await job(box, 0, `${MEND}; touch $ROOT/flake`, "--check", `! rm ${box.root}/flake`);
  expect(kindsOf(run)).toEqual([DONE]);
  expect((await box.ok("turn", "show", run.turns[0].id)).evidence.filter(({ flaky }) => flaky)).toHaveLength(1);
});

test("a proven check that fails on the base too stops the goal until the world is mended", async () => {
  const box = new Sandbox();
  const run = await job(box, 3, `${MEND}; echo down > $ROOT/down`, "--check", `test ! -s ${box.root}/down`);
  expect([run.stop, ...kindsOf(run)]).toEqual(["blocked_health", "repair_required"]);
  expect((await box.exits(3, "run")).turns).toEqual([]);
  box.write("../down", "");
  expect(kindsOf(await box.ok("run", ...box.agent("true").flags))).toEqual([DONE]);
});

test("checks that were green before end in a sign-off, where words become a todo", async () => {
  const box = new Sandbox({ ...WRONG_ANSWER, "answer.txt": "42\n" });
  const first = await job(box, 3, "touch $N");
  expect((await box.exits(1, "goal", "land")).error.code).toBe("not_done");
  await box.ok("inbox", "answer", first.cards[0].id, "Add one more file");
  const second = await box.exits(3, "run");
  expect(second.turns).toMatchObject([{ title: "Add one more file", result_kind: DONE }]);
  await box.ok("inbox", "answer", second.cards[0].id, "approve");
  expect((await box.ok("run")).goals[0]).toMatchObject({ status: "done", signed_off: true });
});

test("an end check runs at the start and when no todo is left", async () => {
  const box = new Sandbox();
  const slow = `cat answer.txt >> ${box.root}/slow; ${CHECK}`;
  await job(box, 0, "echo $((44 - $N)) > answer.txt", "--end-check", slow);
  expect(box.read("../slow")).toBe("41\n42\n");
});

test("a check that hangs is ended with its children, and fails", async () => {
  const box = new Sandbox();
  const hang = `echo 'sleep 300 & echo $! > ${box.root}/pid; wait' > check.sh`;
  const run = await job(box, 3, hang, "--check-timeout", "2s", "--turns", "1");
  expect(run.turns[0]).toMatchObject({ result_kind: REFUSED, reason: expect.stringContaining("timed out") });
  expect(isRunning(box.read("../pid"))).toBe(false);
});

test("a change outside the scope is refused until it is undone", async () => {
  const run = await job(new Sandbox(), 0, `${MEND}; [ $N = 1 ] && touch stray || rm stray`, "--scope", "*.txt");
  expect(kindsOf(run)).toEqual([REFUSED, DONE]);
});

test.each([
  ["an ignored file", "mkdir out; touch out/ok", "test -e out/ok"],
  ["a file that it ignores itself", "echo ok >> .gitignore; touch ok", "test -e ok"],
  ["an ignored file that it commits", "mkdir out; touch out/ok; git add -f out; git commit -m x", "test -e out/ok"],
  ["work that it stashed", `${MEND}; git stash`, CHECK],
  ["what an earlier check left", "touch new", "test -e out/ok || { mkdir out; touch out/ok; false; }"],
  ["an earlier check's edit", "touch new", `${CHECK} || { ${MEND}; false; }`],
])("a check cannot pass on %s", async (_what, script, check) => {
  const box = new Sandbox({ ...WRONG_ANSWER, ".gitignore": "out/\n" });
  const run = await box.exits(3, "run", "Pass", "--check", check, "--turns", "1", ...box.agent(script).flags);
  expect(run.turns).toMatchObject([{ result_kind: REFUSED, reason: expect.stringContaining("exited 1") }]);
});

test("what setup builds is built again for each tree, and never lands", async () => {
  const box = new Sandbox();
  const script = "if [ $N = 1 ]; then echo 42 > built; touch new; else echo 42 > answer.txt; fi";
  const terms = ["--id", "g", "--setup", "cat a*.txt > built", "--check", "grep 42 built && touch report"];
  expect(kindsOf(await box.ok("run", "Mend", ...terms, ...box.agent(script).flags))).toEqual([REFUSED, DONE]);
  expect((await box.ok("goal", "diff")).files).toEqual(["answer.txt", "new"]);
});

test("what an agent adds to a folder that setup made is work, and setup's own files there are not", async () => {
  const box = new Sandbox();
  await job(box, 0, `${MEND}; touch out/report`, "--setup", "mkdir -p out && touch out/stamp");
  expect((await box.ok("goal", "diff")).files).toEqual(["answer.txt", "out/report"]);
});

test("checks and setup run inside the owner's wrapper, without model keys", async () => {
  const env = { ANTHROPIC_API_KEY: "dummy", OPENAI_API_KEY: "dummy", PAWL_DATABASE_URL: "", OWN: "kept" };
  const box = new Sandbox(WRONG_ANSWER, { env });
  await box.ok("config", "set", "check_wrapper", "env WRAPPED=yes");
  const log = (name) => `env > ${box.root}/${name}`;
  await job(box, 0, `${log("host")}; ${MEND}`, "--setup", log("setup"), "--check", log("check"));
  for (const seen of [box.read("../setup"), box.read("../check")]) {
    expect(seen).toContain("WRAPPED=yes");
    expect(seen).toContain("OWN=kept");
    expect(seen).not.toMatch(/API_KEY|PAWL_DATABASE_URL/);
  }
  expect(box.read("../host")).toContain("ANTHROPIC_API_KEY=dummy");
  expect(box.read("../host")).not.toMatch(/WRAPPED|PAWL_DATABASE_URL/);
});

test("a host's child is an agent even without Pawl's variables", async () => {
  const box = new Sandbox();
  const bare = "env -u PAWL_TURN -u PAWL_ROLE -u PAWL_BRIEF -u PAWL_RESULT";
  await job(box, 0, `${bare} pawl --json goal edit g --check true > $ROOT/said; ${MEND}`);
  expect(JSON.parse(box.read("../said")).error.code).toBe("owner_only");
});

test("the files of a repository that the agent makes inside its worktree are checked and land like any others", async () => {
  const box = new Sandbox();
  const script = "git init -q in/deeper; git init -q in; touch in/ok in/deeper/ok";
  await box.ok("run", "Scaffold", "--id", "g", "--check", "test -e in/deeper/ok", ...box.agent(script).flags);
  expect(box.git("ls-tree", "-r", "--name-only", "pawl/g", "in")).toBe("in/deeper/ok\nin/ok");
});

test.each(['"$PWD/out/ok"', "../work/out/ok", '"$ROOT/project/answer.txt"'])(
  "a link to %s is refused",
  async (target) => {
    const box = new Sandbox({ ...WRONG_ANSWER, ".gitignore": "out/\n" });
    const agent = box.agent(`mkdir out; touch out/ok; ln -s ${target} ok`);
    const run = await box.exits(3, "run", "Pass", "--check", "test -f ok", "--turns", "1", ...agent.flags);
    expect(run.turns).toMatchObject([{ result_kind: REFUSED, reason: expect.stringContaining("links") }]);
  },
);
