import { describe, expect, test } from "vitest";
import { ENGINES } from "../store/engines.ts";
import { eventually, Sandbox } from "../support/sandbox.ts";
import { evolving, FILES, fault, NULL, ONE, QUERY, scripted, statuses, TIMER } from "./rig.ts";

const IDLE = `write("src/b.txt", read("src/b.txt") + "looked " + n + "\\n")`;

describe.each(ENGINES)("on $name", (engine) => {
  engine.test(
    "reviewers and groups run side by side, each commit holds one group, and the goal ends with no sign-off",
    async () => {
      const box = await engine.sandbox();
      for (const [path, text] of Object.entries(FILES)) box.write(path, text);
      box.commit("faults");
      const first = {
        review: `(await meet("reviews", 2), write("src/a.txt", "scribble"), { findings: n > 1 ? [] : ${JSON.stringify([
          { severity: "MEDIUM", file: "./src/a.txt:1", summary: NULL },
          { severity: "medium", file: "src\\a.txt", line: 2, summary: TIMER },
        ])} })`,
      };
      const second = { review: `(await meet("reviews", 2), usual.review())` };
      const { evolve, one, fixer, cards } = evolving(FILES, {
        box,
        first,
        second,
        fixer: `(await meet("fixes", 2), mend())`,
      });
      const run = await evolve(0);

      expect(run).toMatchObject({ stop: "clean", rounds: 3, cost: { turns: 11 }, goals: [{ status: "done" }] });
      expect(run.findings).toMatchObject([
        {
          id: expect.stringMatching(/^SR-\d{8}-001$/),
          severity: "high",
          file: "src/a.txt",
          line: 1,
          agreed: ["shell 1", "shell 2"],
        },
        { summary: TIMER, status: "fixed", verified_by: "review" },
        { summary: QUERY, agreed: ["shell 2"] },
      ]);
      expect(run.by_round.map(({ found, fixed, quiet }) => [found.length, fixed.length, quiet])).toEqual([
        [3, 3, false],
        [0, 0, true],
        [0, 0, true],
      ]);
      expect(
        fixer
          .calls()
          .map(({ brief }) => brief.todo.paths)
          .sort(),
      ).toEqual([["src/a.txt"], ["src/b.txt"]]);
      expect(one.calls("verify").map(({ brief }) => brief.findings.length)).toEqual([1, 1, 1]);
      expect(one.calls("review")[1].prompt).toContain(`${NULL} (fixed)`);
      for (const { id, file, commit } of run.findings) {
        expect(box.git("show", "--name-only", "--format=", commit)).toBe(file);
        expect(box.git("show", "-s", "--format=%B", commit)).toMatch(
          new RegExp(`^fix: SR-[\\s\\S]*\\nPawl-Finding: ${id}\\n`),
        );
      }
      expect(box.onBranch("g", "src/a.txt")).toBe("mended\nmended");
      expect([box.git("rev-list", "--count", "main"), box.git("status", "--short"), await cards()]).toEqual([
        "2",
        "",
        [],
      ]);
      expect(box.read(".pawl/goals/g/FINDINGS.md")).toMatch(/## Fixed[\s\S]*Timer is never cleared/);
      expect(await evolve(0)).toMatchObject({ stop: "clean", rounds: 3, turns: [] });
    },
  );
});

test("never more than 8 groups run at once, whatever --parallel says", async () => {
  const files = Object.fromEntries(Array.from({ length: 9 }, (_, i) => [`src/${i}.txt`, fault(QUERY)]));
  const { box, command, fixer } = evolving(files, {
    fixer: `(await until(() => fs.existsSync(ROOT + "/go")), mend())`,
  });
  const { child, ended } = box.start([...command, "--parallel", "20"]);
  await eventually("eight fixers", () => fixer.calls().length === 8);
  expect(await box.exits(3, "quota", "should-run")).toMatchObject({ state: "focus_wait" });
  expect((await box.ok("todo", "list", "--status", "claimed")).total).toBe(8);
  child.kill("SIGINT");
  await ended;
});

test("one host reviews twice, from different angles", async () => {
  const box = new Sandbox({ "src/a.txt": "fine\n" });
  const host = scripted(box);
  expect(await box.ok("evolve", "--host-command", host.command)).toMatchObject({
    stop: "clean",
    goal: "evolve",
    rounds: 2,
  });
  expect(new Set(host.calls().map(({ brief }) => String(brief.angles)))).toEqual(
    new Set(["correctness,tests", "security,design"]),
  );
});

describe("a failed review", () => {
  test("is tried once more, told why", async () => {
    const { evolve, one } = evolving(
      { "src/a.txt": "fine\n" },
      { first: { review: `n === 1 ? { findings: "none" } : usual.review()` }, second: {} },
    );
    expect(await evolve(0)).toMatchObject({ stop: "clean" });
    expect(one.calls()[1].prompt).toContain("it has no list of findings");
  });

  test.each([
    ["a crash", "process.exit(1)", 2],
    ["prose", `"Looks good to me."`, 2],
    ["no answer", "undefined", 2],
    ["a program that is missing", "process.exit(127)", 1],
  ])("by %s keeps the other's findings and fixes nothing", async (_, review, tries) => {
    const { evolve, one, fixer, cards } = evolving(ONE, { first: { review }, second: {} });
    expect(await evolve(3)).toMatchObject({
      stop: "review_failed",
      findings: [{ status: "open" }],
      goals: [{ status: "active" }],
    });
    expect([one.calls().length, fixer.calls().length]).toEqual([tries, 0]);
    expect(await cards()).toMatchObject([
      { headline: expect.stringContaining("A review failed"), options: [{ value: "retry" }] },
    ]);
  });

  test("is all that the next run repeats of its round", async () => {
    const { evolve, two, cards } = evolving(ONE, {
      first: { review: `n < 3 ? process.exit(1) : usual.review()` },
      second: {},
    });
    await evolve(3);
    expect(await evolve(0)).toMatchObject({ stop: "clean", rounds: 3, findings: [{ agreed: ["shell 2", "shell 1"] }] });
    expect([two.calls("review").length, await cards()]).toEqual([3, []]);
  });

  test("of a fix leaves it open, and is asked again without a second fix", async () => {
    const { evolve, fixer, answer } = evolving(ONE, { first: { verify: `n < 3 ? { pass: true } : usual.verify()` } });
    expect(await evolve(3)).toMatchObject({ stop: "review_failed", findings: [{ status: "open" }] });
    await answer("retry");
    expect([statuses(await evolve(0)), fixer.calls().length]).toEqual([["fixed"], 1]);
  });
});

describe("stopping", () => {
  test("a finding that survives 3 rounds is stuck, and the owner's words reach the next fixer", async () => {
    const { evolve, fixer, cards, answer, box } = evolving(ONE, { fixer: `n > 3 ? mend() : ${IDLE}` });
    expect(await evolve(3)).toMatchObject({
      stop: "stuck",
      rounds: 3,
      findings: [{ status: "open", waits: "stuck", tries: 3 }],
    });
    expect(fixer.calls()[1].prompt).toContain("A reviewer finds that it is not fixed");
    expect(await cards()).toMatchObject([{ stakes: "high", consequence_if_ignored: "The goal cannot finish." }]);
    expect(await evolve(3)).toMatchObject({ stop: "stuck", turns: [] });
    const { stdout } = await box.start(["inbox"], { env: { PAWL_LANG: "zh" } }).ended;
    expect(stdout).toMatch(/经过 3 轮仍未解决[\s\S]*评审者认为它尚未修复/);
    await answer("Use a bound value");
    expect(statuses(await evolve(0))).toEqual(["fixed"]);
    expect(fixer.calls()[3].prompt).toContain("The owner says: Use a bound value");
  });

  test("a fixed finding that returns is reopened under its id, until it is stuck", async () => {
    const { evolve } = evolving(ONE, { first: { verify: `{ pass: true, reason: "Trust me." }` }, fixer: IDLE });
    expect(await evolve(3)).toMatchObject({
      stop: "stuck",
      findings: [{ status: "open", reopened: 3, verified_by: null }],
    });
  });

  test("low findings keep nothing going, and nothing changes after the last review", async () => {
    const { evolve, fixer, cards, box } = evolving({ "src/b.txt": fault(QUERY, "nit") }, { fixer: IDLE });
    expect(await evolve(0)).toMatchObject({
      stop: "clean",
      rounds: 2,
      findings: [{ severity: "low", status: "open" }],
    });
    expect([fixer.calls().length, await cards()]).toEqual([1, []]);
    expect(await evolve(3, "--until", "resolved")).toMatchObject({ stop: "stuck" });
    await box.ok("findings", "mark", (await box.ok("findings", "list")).findings[0].id, "wont_fix");
    expect([(await evolve(0)).stop, await cards()]).toEqual(["resolved", []]);
  });

  test("the cap asks, and a higher one goes on", async () => {
    const { evolve, cards } = evolving(ONE);
    expect(await evolve(3, "--max-rounds", "2")).toMatchObject({ stop: "max_rounds", rounds: 2 });
    expect(await cards()).toMatchObject([{ stakes: "high", takes_words: false }]);
    expect([(await evolve(0, "--max-rounds", "3")).stop, await cards()]).toEqual(["clean", []]);
  });

  test("with ask, a card follows each round, and only the owner ends it", async () => {
    const { evolve, answer, box } = evolving(ONE, { fixer: IDLE });
    expect(await evolve(3, "--until", "ask")).toMatchObject({ stop: "asked", rounds: 1 });
    expect(await evolve(3)).toMatchObject({ stop: "asked", rounds: 1 });
    await answer("continue");
    expect(await evolve(3)).toMatchObject({ stop: "asked", rounds: 2 });
    expect((await answer("stop")).goal.status).toBe("done");
    expect(await evolve(0)).toMatchObject({ stop: "accepted", findings: [{ status: "open" }] });
    expect((await box.text("goal", "show")).stdout).toContain("accepted by you");
    await box.ok("goal", "land");
  });

  test("quota holds reviews too, and a plain run goes on from there", async () => {
    const { evolve, box } = evolving(ONE);
    expect(await evolve(3, "--max-turns", "3")).toMatchObject({ stop: "throttled", rounds: 1, total: 3 });
    expect((await box.exits(1, "todo", "claim", "--agent", "me")).error.message).toContain("evolve");
    await box.ok("quota", "set", "--max-turns", "none");
    expect(await box.ok("run")).toMatchObject({ stop: "done", total: 5, reviews: [{ stop: "clean" }] });
  });

  test.each(["review", "work", "verify"])(
    "a run that is killed during a %s turn goes on from where it was",
    async (role) => {
      const hangs = `n === 1 ? (write(ROOT + "/hanging", ""), await until(() => false)) : usual[role]()`;
      const { box, command, evolve, one, two, fixer } = evolving(
        ONE,
        role === "work" ? { fixer: hangs } : { first: { [role]: hangs }, second: {} },
      );
      const { child, ended } = box.start([...command, "--parallel", "1"]);
      await eventually("the host", () => box.read("../hanging") !== undefined);
      child.kill("SIGKILL");
      await ended;
      expect(await evolve(0)).toMatchObject({ stop: "clean", rounds: 3, findings: [{ status: "fixed", tries: 1 }] });
      expect([one, two, fixer].flatMap(({ calls }) => calls())).toHaveLength(9);
    },
  );

  test("new commits on the base branch are reviewed before a finished goal is clean again", async () => {
    const { evolve, box } = evolving(ONE);
    await evolve(0, "--max-rounds", "3");
    box.write("src/c.txt", fault(NULL));
    box.commit("more");
    expect(await evolve(0)).toMatchObject({
      stop: "clean",
      rounds: 6,
      findings: [{}, { status: "fixed" }],
    });
  });
});

test("run --review reviews the goal's own change when its work is done, and goes on when it is given again", async () => {
  const { box, hosts, one } = evolving(
    { "src/old.txt": fault(NULL) },
    { fixer: `brief.findings ? mend() : write("src/new.txt", ${JSON.stringify(fault(TIMER))})` },
  );
  const command = ["run", "Add the file", "--check", "test -f src/new.txt", "--review", ...hosts];
  expect(await box.exits(3, ...command, "--turns", "2")).toMatchObject({ stop: "turn_limit" });
  const run = await box.ok(...command);
  expect(run).toMatchObject({
    stop: "done",
    goals: [{ id: "add-the-file" }],
    reviews: [{ stop: "clean", findings: [{ summary: TIMER, status: "fixed" }] }],
  });
  expect(one.calls()[0].brief.files).toEqual(["src/new.txt"]);
  expect(one.calls()[0].prompt).toContain(`> +FAULT high ${TIMER}`);
});

test.each([
  [["--until", "CLEANISH"], "bad_value"],
  [["--max-rounds", "0"], "bad_value"],
  [["--path", "../other"], "bad_value"],
  [["--path", "nowhere/**"], "nothing_to_review"],
  [["--since", "HEAD"], "nothing_to_review"],
  [["--since", "no-such-branch"], "bad_value"],
  [["--path", "big.txt"], "too_much_to_review"],
])("evolve %j is refused before a goal is made", async (flags, code) => {
  const box = new Sandbox({ ...ONE, ...(code === "too_much_to_review" && { "big.txt": "x\n".repeat(1_600_000) }) });
  expect((await box.exits(2, "evolve", "--host-command", "true", ...flags)).error.code).toBe(code);
  expect((await box.ok("goal", "list")).goals).toEqual([]);
});

test("the owner's notes reach reviewers, and a fixer's reach only fixers", async () => {
  const { box, evolve, one, fixer } = evolving(ONE, {
    fixer: `(n > 1 ? mend() : ${IDLE}, { outcome: "done", notes: ["Pass every query fix"] })`,
  });
  await box.ok("note", "add", "Callers escape the text", "--path", "src/b.txt");
  await evolve(0);
  for (const { prompt, brief } of one.calls()) {
    expect(prompt).toContain("> Callers escape the text");
    expect(prompt + JSON.stringify(brief)).not.toContain("Pass every query fix");
  }
  expect(fixer.calls()[1].prompt).toContain("> Pass every query fix");
});

describe("an old success", () => {
  test("does not vouch for other paths, another branch or later commits", async () => {
    const { box, hosts } = evolving({ "src/a.txt": "fine\n", "lib/b.txt": fault(QUERY) });
    const evolve = (...flags) => box.ok("evolve", "--check", "true", ...hosts, ...flags);
    expect(await evolve("--path", "src")).toMatchObject({ goal: "evolve", findings: [] });
    expect(await evolve()).toMatchObject({ goal: "evolve-2", findings: [{ status: "fixed" }] });
    expect(await evolve()).toMatchObject({ goal: "evolve-2", turns: [] });
    const again = async (...flags) => (await box.exits(2, "evolve", "--id", "evolve-2", ...hosts, ...flags)).error.code;
    box.write("src/c.txt", fault(NULL));
    expect(await again("--with-uncommitted")).toBe("duplicate_id");
    await box.ok("goal", "land", "evolve-2");
    box.commit("more");
    expect(await again()).toBe("duplicate_id");
    expect(await evolve()).toMatchObject({ goal: "evolve-3", findings: [{ summary: NULL }] });
    box.git("switch", "-qc", "other");
    expect((await box.exits(2, "evolve", "--id", "evolve-3", ...hosts)).error.code).toBe("duplicate_id");
  });

  test("does not vouch for a fault that an uncommitted edit hid, or that a revert brought back", async () => {
    const { box, hosts } = evolving(ONE);
    const evolve = (...flags) => box.ok("evolve", "--check", "true", ...hosts, ...flags);
    box.write("src/b.txt", "hidden\n");
    expect(statuses(await evolve("--with-uncommitted"))).toEqual([]);
    box.git("checkout", "--", ".");
    expect(await evolve()).toMatchObject({ goal: "evolve-2", findings: [{ status: "fixed" }] });
    await box.ok("goal", "land", "evolve-2");
    box.git("revert", "--no-edit", "HEAD");
    expect(await evolve("--with-uncommitted")).toMatchObject({ goal: "evolve-3", findings: [{ reopened: 1 }] });
  });

  test("is not claimed for commits that arrive while a round is fixing", async () => {
    const { box, evolve } = evolving({ "src/b.txt": fault(QUERY, "low") });
    await evolve(3, "--until", "resolved", "--turns", "2");
    box.write("src/c.txt", fault(NULL));
    box.commit("more");
    expect(statuses(await evolve(0))).toEqual(["fixed", "fixed"]);
  });
});

test("what an earlier review left open is evolve's to fix, though no reviewer says it again", async () => {
  const { box, evolve, reviewers } = evolving(ONE, { first: { review: `{ findings: n > 1 ? [] : faults() }` } });
  const { findings } = await box.ok("review", "src", ...reviewers);
  expect(await evolve(0, "--until", "resolved")).toMatchObject({ findings: [{ id: findings[0].id, status: "fixed" }] });
});

test("a fix that has not landed is shown so, and a review of the owner's files does not reopen it", async () => {
  const { box, evolve, reviewers } = evolving(ONE);
  await evolve(0);
  expect(statuses(await box.ok("review", "src", ...reviewers))).toEqual(["open"]);
  expect((await box.ok("findings", "list")).findings).toMatchObject([{ status: "fixed", unlanded: true }]);
  await box.ok("goal", "land");
  expect((await box.ok("findings", "list")).findings).toMatchObject([{ status: "fixed", unlanded: false }]);
});

test("a review after an ordinary goal does not stand in for its sign-off", async () => {
  const { box, hosts, cards } = evolving(ONE, { fixer: `write("src/new.txt", "fine")` });
  expect(await box.exits(3, "run", "Add it", "--check", "true", "--review", ...hosts)).toMatchObject({
    reviews: [{ stop: "clean" }],
  });
  expect(await cards()).toMatchObject([{ cause: "sign_off" }]);
});

test("retrying a review does not skip its round's card", async () => {
  const { evolve, answer } = evolving(ONE, {
    first: { review: `n < 3 ? process.exit(1) : usual.review()` },
    second: {},
  });
  await evolve(3, "--until", "ask");
  await answer("retry");
  expect(await evolve(3)).toMatchObject({ stop: "asked", rounds: 1 });
});
