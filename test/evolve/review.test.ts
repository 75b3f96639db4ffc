import { join } from "node:path";
import { expect, test } from "vitest";
import { evolving, FILES, fault, NULL, ONE, QUERY, TIMER } from "./rig.ts";

const summaries = ({ findings }) => findings.map(({ summary }) => summary);

test("review reads uncommitted changes, a range or paths, and changes nothing", async () => {
  const { box, reviewers, one } = evolving(ONE, { first: { review: `(write("scribble", ""), usual.review())` } });
  expect(await box.ok("review", ...reviewers)).toMatchObject({ stop: "nothing_to_review", findings: [] });
  box.write("src/c.txt", fault(TIMER));
  box.commit("timer");
  box.write("src/new file.txt", fault(NULL));

  expect(summaries(await box.ok("review", ...reviewers))).toEqual([NULL]);
  expect(one.calls()[0].prompt).toContain(`> +FAULT high ${NULL}`);
  expect(summaries(await box.ok("review", "--range", "HEAD~1..HEAD", ...reviewers))).toEqual([TIMER]);
  const whole = await box.ok("review", "-C", join(box.project, "src"), ".", "!c.txt", ...reviewers);
  expect(whole).toMatchObject({
    stop: "reviewed",
    files: 2,
    findings: [{ id: expect.stringMatching(/-001$/), summary: NULL }, { summary: QUERY }],
  });
  expect([box.git("status", "--short"), box.git("branch"), (await box.ok("goal", "list")).goals]).toEqual([
    '?? "src/new file.txt"',
    "* main",
    [],
  ]);
  expect((await box.exits(2, "review", "../elsewhere", ...reviewers)).error.code).toBe("bad_value");
  expect((await box.exits(1, "review", "src", "--agent", "me", ...reviewers)).error.code).toBe("owner_only");
});

test("a finding keeps its id and its dismissal from review to review, and into evolve", async () => {
  const { box, reviewers, evolve, fixer } = evolving();
  const [{ id }, ...rest] = (await box.ok("review", "src", ...reviewers)).findings;
  await box.exits(1, "findings", "mark", id, "wont_fix", "--agent", "me");
  await box.ok("findings", "mark", id.toLowerCase(), "WONT_FIX", "--reason", "It is never null");
  expect((await box.ok("note", "list")).notes).toMatchObject([
    { kind: "dismissal", by: "owner", paths: ["src/a.txt"] },
  ]);
  box.write("src/a.txt", `\n\n\n${FILES["src/a.txt"]}`);
  box.commit("move");
  const again = await box.exits(3, "review", "src", "--fail-on", "medium", ...reviewers);
  expect(again.findings).toMatchObject([
    { id, line: 4, status: "wont_fix" },
    ...rest.map(({ id }) => ({ id, status: "open" })),
  ]);

  expect((await evolve(0)).findings.map((finding) => [finding.id, finding.status])).toEqual([
    [id, "wont_fix"],
    ...rest.map(({ id }) => [id, "fixed"]),
  ]);
  expect(
    fixer
      .calls()
      .flatMap(({ brief }) => summaries(brief))
      .sort(),
  ).toEqual([QUERY, TIMER]);
  expect(await box.ok("findings", "list", "--status", "fixed", "--limit", "1")).toMatchObject({
    total: 2,
    findings: [{ goal: "g" }],
  });
  expect((await box.text("findings", "show", id)).stdout).toMatch(
    /dismissed by you[\s\S]*shell 1, shell 2[\s\S]*It is never null/,
  );
  expect((await box.text("findings", "list", "--format", "markdown")).stdout).toMatch(
    /^# Findings\n\n## Fixed[\s\S]*## Dismissed/,
  );
  expect((await box.exits(2, "findings", "show", `${id}9`)).error.hint).toContain(id);

  await box.ok("findings", "mark", id, "open");
  expect((await box.ok("goal", "show", "g")).goal.status).toBe("active");
  expect((await evolve(0)).findings[0].status).toBe("fixed");
});

test("SARIF is all that stdout holds, and says when a reviewer failed", async () => {
  const files = { "src/a b.txt": fault("Uses {0} and [x](y)", "medium") };
  const { box, reviewers, two } = evolving(files, { second: { review: "process.exit(1)" } });
  const { code, stdout } = await box.text("review", "src", "--format", "sarif", ...reviewers);
  const physicalLocation = { artifactLocation: { uri: "src/a%20b.txt" }, region: { startLine: 1 } };
  expect([code, two.calls().length]).toEqual([3, 2]);
  expect(JSON.parse(stdout)).toMatchObject({
    version: "2.1.0",
    runs: [
      {
        invocations: [{ executionSuccessful: false }],
        results: [
          { level: "warning", message: { text: "Uses {{0}} and \\[x\\](y)" }, locations: [{ physicalLocation }] },
        ],
      },
    ],
  });
});

test("much code is split, so that each reviewer gets all of it in briefs that fit", async () => {
  const files = Object.fromEntries(
    ["a", "b", "c"].map((name) => [`src/${name}.txt`, `${"a line of code\n".repeat(2_500)}${fault(QUERY)}`]),
  );
  const { box, reviewers, one } = evolving({ ...files, "src/logo.bin": "\0\0", "package-lock.json": "{}" });
  expect((await box.ok("review", ".", ...reviewers)).findings).toHaveLength(3);
  expect(
    one
      .calls()
      .map(({ brief }) => brief.files)
      .sort(),
  ).toEqual([["src/a.txt", "src/b.txt"], ["src/c.txt"]]);
  for (const { prompt } of one.calls()) {
    expect(Buffer.byteLength(prompt)).toBeLessThanOrEqual(8_000);
    expect(box.read(/The whole brief is in (.*)/.exec(prompt)[1])).toContain(`2501| FAULT high ${QUERY}`);
  }
});

test("a turn of no goal, as a lone review's is, lists the project's findings and not its first goal's", async () => {
  const { box, reviewers } = evolving();
  await box.ok("review", "src", ...reviewers);
  await box.ok("goal", "add", "Something else", "--check", "true");
  box.env.PAWL_TURN = "turn_of_no_goal";
  expect(summaries(await box.ok("findings", "list")).sort()).toEqual([NULL, QUERY, TIMER].sort());
});
