import { expect, test } from "vitest";
import { hear } from "../../src/capabilities/issue/answers.ts";
import { newCase } from "../../src/capabilities/issue/case.ts";
import { rerouted, step } from "../../src/capabilities/issue/step.ts";
import { vetProposals } from "../../src/operations/capability/vet.ts";

const [BASE, TRIAL, FIX, NEXT] = ["0", "1", "2", "3"].map((digit) => digit.repeat(40));
const ISSUE = { url: "https://github.com/acme/shop/issues/7", repo: "acme/shop", number: 7 };
const REPORT = {
  ...ISSUE,
  title: "Wrong, @all: fixes #1",
  body: "",
  comments: [],
  pulls: [],
  isClosed: false,
  isLinked: false,
};
const PULL = { number: 9, url: "https://github.com/acme/shop/pull/9", state: "open", head: FIX };
const TESTED = { accepted: true, edits: { commit: TRIAL, tree: TRIAL, base: BASE } };
const REFUSED = { accepted: false, reason: "It fails." };
const ROUTE = { remote: "fork", url: "git@github.com:me/shop", owner: "me", base: "main" };

const loose = (value) => value;

/** Takes a case through its steps, and keeps what the kernel would. */
class Walk {
  view = loose({
    goal: { id: "issue-7", checks: ["t"], head: { commit: BASE }, origin: BASE, todosLeft: 0 },
    data: newCase({ issue: ISSUE, api: { url: "u", token: "T" }, route: ROUTE, everyMs: 1, trusted: [], fixedBy: [] }),
    ...{ entries: [], ended: [], heard: [], readings: [], results: [], monitors: [], effects: [] },
  });
  last;
  files: Record<string, string> = { "test/a.js": "+test" };
  isRed = (commit) => commit === TRIAL;
  providers = {
    check: async (commit, command) => ({
      command,
      exitCode: Number(this.isRed(commit)),
      output: "at /home/me/x/a.js\nSECRET\nboom",
    }),
    patches: async () => new Map(Object.entries(this.files).map(([file, hunk]) => [file, `\n@@\n${hunk}`])),
    leaks: async (text) =>
      text.split("\n").flatMap((row, i) => (row.includes("SECRET") ? { line: i + 1, rule: "r" } : [])),
    receipt: async () => "RECEIPT",
  };

  async step(arrived = {}) {
    const { view } = this;
    this.last = vetProposals("issue", await step({ ...view, ...arrived }, this.providers as never));
    const { data, entries, monitors, effects, withdrawn } = this.last;
    const kept = [...view.effects, ...effects].filter(
      ({ subject }) => subject === data.offer?.subject && !withdrawn.includes(subject),
    );
    Object.assign(view, { data, monitors: monitors.map(({ subject }) => subject) });
    view.effects = kept.map((effect) => ({ stage: "asking", ...effect }));
    view.entries = [...new Map([...view.entries, ...entries].map((entry) => [entry.id, entry])).values()];
    return this.last;
  }
  read(kind, value, status = "ok") {
    const subject = this.view.monitors.find((each) => each.startsWith(kind));
    return this.step({ readings: [{ subject, status, output: "", value }] });
  }
  end(outcome) {
    return this.step({ ended: this.last.errands.map(({ data }) => ({ todo: "todo", data, outcome })) });
  }
  result(status, more = {}) {
    return this.step({ effects: [], results: [{ subject: this.view.data.offer.subject, status, ...more }] });
  }
  answer(answer) {
    this.view.data = hear({ ...this.view, heard: [{ subject: this.view.data.question.subject, answer }] }).data;
    return this.step();
  }
  compare(more = {}) {
    return this.read("compare", { commit: this.view.goal.head.commit, tip: null, commits: [], total: 0, ...more });
  }
  move(commit, files = {}) {
    this.view.goal.head = { commit };
    Object.assign(this.files, files);
  }
  get topic() {
    return this.view.data.question?.topic;
  }
}

async function walkTo(stage) {
  const walk = new Walk();
  const stages = {
    reading: () => walk.step(),
    reproducing: () => walk.read("read", REPORT),
    fixing: () => walk.end(TESTED),
    comparing: () => {
      walk.move(FIX, { "a.js": "+fix" });
      return walk.end({ accepted: true, commit: FIX });
    },
    pushing: () => walk.compare(),
    opening: () => walk.result("done"),
    watching: () => walk.result("done", { read: { status: "ok", value: PULL } }),
  };
  for (const [name, go] of Object.entries(stages)) {
    await go();
    if (name === stage) break;
  }
  return walk;
}

test.each([
  [{ isClosed: true }, "existing"],
  [{ number: 8 }, "existing"],
  [{ isLinked: true }, "existing"],
  [{ pulls: [{ url: "u", state: "open" }] }, "existing"],
  [{ pulls: [{ url: "u", state: "closed" }] }, undefined],
])("a sign of an existing fix is asked about before any turn: %j", async (more, topic) => {
  const walk = await walkTo("reading");
  const { errands } = await walk.read("read", { ...REPORT, ...more });
  expect([walk.topic, errands.length]).toEqual([topic, topic ? 0 : 1]);
});

test("a test that shows nothing is tried three times, and then the owner's words reach the next try", async () => {
  const walk = await walkTo("reproducing");
  let runs = 0;
  walk.isRed = () => ++runs === 1;
  await walk.end(TESTED);
  expect(walk.view.data.effort.failure).toMatch(/not a second time/);
  await walk.end(REFUSED);
  expect((await walk.end(TESTED)).errands).toEqual([]);
  expect(walk.topic).toBe("unreproduced");
  expect((await walk.answer("Only on Sundays")).errands).toMatchObject([{ lands: false, checked: false }]);
  expect(walk.view.data.advice).toEqual(["Only on Sundays"]);
});

test("leaving the issue cancels the goal, and proves nothing", async () => {
  const walk = await walkTo("reproducing");
  await walk.end(null);
  const heard = [{ subject: walk.view.data.question.subject, answer: "leave" }];
  expect(hear({ ...walk.view, heard })).toEqual({ cancel: true });
});

test("a fix starts from the test, and after three failures the test can be written anew", async () => {
  const walk = await walkTo("fixing");
  expect(walk.last.errands[0].from).toEqual(TESTED.edits);
  for (let i = 0; i < 3; i++) await walk.end(REFUSED);
  expect((await walk.answer("reproduce")).errands[0].data.kind).toBe("reproduce");
});

test("the pull request comes from the fork, closes only its issue, and shows nothing private", async () => {
  const { head, title, body } = (await walkTo("opening")).last.effects[0].call;
  expect([head, title]).toEqual(["me:pawl/issue-7", "fix: Wrong, @ all: fixes # 1"]);
  expect(body).toMatch(/^Fixes #7\..*boom.*RECEIPT$/s);
  expect(body).not.toMatch(/SECRET|home/);
});

test("a new commit voids an unsent push, but not one that may have gone", async () => {
  const walk = await walkTo("pushing");
  const { subject } = walk.view.data.offer;
  walk.move(NEXT);
  walk.view.effects[0].stage = "unsure";
  expect(await walk.step()).toMatchObject({ withdrawn: [], effects: [], monitors: [] });
  expect(rerouted(walk.view, ROUTE)).toBeUndefined();
  walk.view.effects[0].stage = "approved";
  expect((await walk.step()).withdrawn).toEqual([subject]);
  expect((await walk.compare()).effects[0].call.commit).toBe(NEXT);
});

test.each([
  ["ACME", true, "pawl/issue-7"],
  ["me", false, "me:pawl/issue-7"],
])("a push to %s says whether the base is missing where the pull request goes", async (owner, isSaid, head) => {
  const walk = await walkTo("comparing");
  walk.view.data.route = { ...ROUTE, owner };
  const [{ detail }] = (await walk.compare({ lacksBase: true })).effects;
  expect(detail.includes("has no branch main")).toBe(isSaid);
  expect((await walk.result("done")).effects[0].call.head).toBe(head);
});

test("a refusal in words is work, a bare one is a question, and a push that was overtaken looks again", async () => {
  const walk = await walkTo("pushing");
  await walk.result("failed", { sent: { output: "! [rejected] (fetch first)" } });
  await walk.compare();
  await walk.result("rejected");
  expect(walk.topic).toBe("unsent");
  await walk.answer("retry");
  await walk.compare();
  expect((await walk.result("rejected", { words: "Rename it" })).errands).toHaveLength(1);
  expect(walk.view.entries).toMatchObject([{ kind: "owner", text: "Rename it" }]);
});

test("feedback is one todo each, once, and is asked about when it cannot be dealt with", async () => {
  const walk = await walkTo("watching");
  const remarks = [
    { id: "ci-new", kind: "ci", who: "unit", text: "x", where: FIX },
    { id: "ci-old", kind: "ci", who: "unit", text: "x", where: BASE },
    { id: "comment-1", kind: "comment", who: "x", text: "x", association: "NONE" },
  ];
  expect((await walk.read("watch", { pull: PULL, remarks })).errands).toMatchObject([{ subjects: ["ci-new"] }]);
  for (let i = 0; i < 3; i++) await walk.end(REFUSED);
  expect(walk.topic).toBe("stuck");
  await walk.answer("skip");
  expect(await walk.read("watch", { pull: PULL, remarks })).toMatchObject({ errands: [], effects: [], gates: [] });
});

test("an outsider's comment is reported, and counts once they are trusted", async () => {
  const walk = await walkTo("watching");
  const remarks = [{ id: "line-1", kind: "review", who: "sam", text: "Rename it", association: "CONTRIBUTOR" }];
  const { errands, news } = await walk.read("watch", { pull: PULL, remarks });
  expect([errands, news]).toEqual([[], [expect.stringMatching(/--trust sam$/)]]);
  walk.view.data.trusted = ["sam"];
  expect((await walk.step()).errands).toMatchObject([{ subjects: ["line-1"] }]);
});

test("a merge of the base asks for no push, a changed test is asked about, and a red check is mended first", async () => {
  const walk = await walkTo("watching");
  walk.move(NEXT);
  expect((await walk.step()).monitors).toHaveLength(1);
  walk.move(NEXT, { "test/a.js": "+weaker" });
  await walk.step();
  expect(walk.topic).toBe("altered");
  walk.isRed = () => true;
  await walk.answer("accept");
  for (let i = 0; i < 3; i++) await walk.end({ accepted: true, commit: null });
  expect([walk.topic, walk.view.entries.length, walk.view.effects]).toEqual(["red", 3, []]);
});

test("a close or a stopped monitor is a question, and a merge is proof at every later step", async () => {
  const walk = await walkTo("watching");
  await walk.read("watch", undefined, "stopped");
  expect([walk.topic, walk.view.monitors]).toEqual(["unwatched", []]);
  await walk.answer("retry");
  await walk.read("watch", { pull: { ...PULL, state: "closed" }, remarks: [] });
  expect(walk.topic).toBe("closed");
  await walk.answer("retry");
  await walk.read("watch", { pull: { ...PULL, state: "merged" }, remarks: [] });
  expect(await walk.step()).toMatchObject({ proof: { by: "rule" }, monitors: [], gates: [], news: [] });
  walk.move(NEXT, { "b.js": "+unpushed" });
  expect((await walk.step()).proof.reason).toMatch(/merged without the latest work/);
});
