import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { vetProposals } from "../../src/operations/capability/vet.ts";
import { REPO } from "../support/sandbox.ts";
import { blocksOf, linesOf, PAGES } from "./pages.ts";
import { Reader } from "./reader.ts";

const HOSTED = "pawl config set host shell && pawl config set hosts.shell.command host";
const GOAL = (id) => `pawl goal add Mend --id ${id} --check "sh check.sh"`;
const DONE = (id) => `pawl run Mend --id ${id} --check "sh check.sh" --host-command host`;
const ASKED = (a, b) => `pawl ask "${a} or ${b}?" --option ${a} --option ${b} --default ${b} --agent me`;
const QUICK_START = {
  first: `${HOSTED} && cd ..`,
  shows: "cat src/api/answer.txt && pawl todo list --goal chores && ls .claude/skills",
  that: /^42\n.*Sweep.*pawl/s,
};

/**
 * How each page is followed, from top to bottom in one shell. `first` is what the page takes for granted, and `before`
 * what it does ahead of the line with those words. A line exits 0, or as `exits` says. At the end, `shows` prints `that`.
 */
const FOLLOWED = {
  "README.md": { ...QUICK_START, first: `rm ../bin/npm && ${QUICK_START.first}` },
  "README.zh-CN.md": QUICK_START,
  "docs/acp.md": { shows: "pawl config get hosts.acp.command", that: /my-agent --acp/ },
  "docs/by-hand.md": {
    first: `${GOAL("g")} && pawl todo add Write && pawl todo add Mend --priority 0 --check "sh check.sh"`,
    before: { "todo update": "echo 42 > src/api/answer.txt" },
    shows: "pawl goal show && pawl inbox",
    that: /The writer is next.*Keep the old endpoint/s,
  },
  "docs/channels.md": { shows: "pawl notify list", that: /jq -r/ },
  "docs/contracts.md": {
    first: HOSTED,
    before: { "--file": "sed s/Redis/Valkey/ queues.yaml > edited && mv edited queues.yaml" },
    shows: "pawl goal show queues",
    that: /^queues: Compare .*Valkey, Pulsar/,
  },
  "docs/cost.md": { first: DONE("parser"), shows: "pawl cost", that: /parser +1\b/ },
  "docs/export.md": {
    first: GOAL("moved"),
    before: { "--dry-run": "export PAWL_HOME=~/other-store" },
    shows: "pawl inbox",
    that: /moved.*sh check\.sh|sh check\.sh.*moved/s,
  },
  "docs/findings.md": {
    first: `${HOSTED} && git switch -qc work && echo 40 > src/api/answer.txt`,
    before: { "--range": "git commit -qam Guess" },
    shows: "cat review.sarif && pawl findings list --status wont_fix",
    that: /"version": ?"2\.1\.0".*off by one.*dismissed by you/s,
  },
  "docs/goal-file.md": { shows: "cat goal.schema.json", that: /plan_steps/ },
  "docs/hosts.md": { shows: "pawl config", that: /--max-turns.*qwen3|qwen3.*--max-turns/s },
  "docs/import.md": { shows: "pawl todo list", that: /Sweep/ },
  "docs/inbox.md": {
    first: `${GOAL("g")} && ${ASKED("tabs", "spaces")} --reversible`,
    before: { "--always": ASKED("sqlite", "postgres"), "pawl run": HOSTED },
    shows: "pawl inbox log",
    that: /sqlite.*tabs/s,
  },
  "docs/install.md": { shows: "git status --short && cat ~/.codex/config.toml", that: /^[^?]*mcp_servers\.pawl/ },
  "docs/language.md": { shows: "pawl status", that: /目标/ },
  "docs/leaks.md": {
    shows: "echo ACME-7 > plan.txt; ! pawl check",
    that: /plan\.txt:1 +pattern-1/,
  },
  "docs/memory.md": { first: GOAL("port"), shows: "pawl note list", that: /^(?!.*migration).*v1 API/s },
  "docs/monitors.md": {
    first: GOAL("g"),
    shows: "pawl monitor list && pawl goal show",
    that: /CI is green.*pg_isready/s,
  },
  "docs/notifications.md": {
    shows: "cat ~/notified && pawl config get notify.quiet_hours",
    that: /Pawl.*22:00-08:00/s,
  },
  "docs/proof.md": { shows: "pawl config get check_wrapper", that: /unshare/ },
  "docs/receipts.md": {
    first: DONE("g"),
    exits: { "verify receipt.md$": 3 },
    shows: "pawl verify receipt.json --yes --json",
    that: /"verdict": ?"verified"/,
  },
  "docs/report.md": { first: GOAL("parser"), shows: "grep -o '<title>.*</title>' parser.html", that: /Mend|parser/ },
  "docs/running.md": {
    first: HOSTED,
    exits: { "pawl run$": 3 },
    shows: "pawl status && pawl inbox",
    that: /api +operator_gate.*Get a key/s,
  },
  "docs/service.md": { shows: "pawl service --print", that: /--all-projects/ },
  "docs/sessions.md": { first: GOAL("g"), shows: "pawl inbox", that: /quota set --max-turns 200/ },
  "docs/store.md": { first: GOAL("g"), exits: { key_reused: 1 }, shows: "pawl todo list | grep -c Port", that: /^1\n/ },
  "docs/unattended.md": { shows: "pawl todo list", that: /Update the dependencies/ },
  "docs/upkeep.md": {
    first: GOAL("kept"),
    before: { "pawl restore": "export PAWL_HOME=~/new-store" },
    shows: "pawl status",
    that: /kept/,
  },
};

/** Pages whose commands are only parsed here, each with what runs the like of them. */
const PARSED = {
  "docs/capabilities.md": "test/capability/custom.test.ts",
  "docs/connectors.md": "examples/connector/run.mjs",
  "docs/content.md": "examples/content/run.mjs",
  "docs/dashboard.md": "test/dashboard/",
  "docs/evolve.md": "test/demo.test.ts",
  "docs/experiments.md": "examples/experiment/run.mjs",
  "docs/explore.md": "examples/explore/run.mjs",
  "docs/issues.md": "examples/issue/run.mjs",
  "docs/machines.md": "test/machines/",
  "docs/protection.md": "test/protection/gate.test.ts",
  "examples/README.md": "test/contract/examples.test.ts, test/library/examples.test.ts",
};

/** Lines that never end, need a real host, another tool or a path of the reader's, or that test/install runs. */
const LEFT_OUT = [/--watch/, /^pawl run .*--host /, /^(gh|bd) |\| codex /, /\/mnt\//, /^npm /];

/** A block is for a server if it has an address, which a setting only stores. */
const isForAServer = (block) =>
  linesOf(block).some((line) => /:\/\//.test(line) && !line.startsWith("pawl config set"));

const pawlBlocksOf = (page) => blocksOf(page, "sh").filter((block) => /^[^#\n]*\bpawl [a-z-]/m.test(block));

test("each page with commands is followed, or is named as only parsed", () => {
  expect([...Object.keys(FOLLOWED), ...Object.keys(PARSED)].sort()).toEqual(
    PAGES.filter((page) => pawlBlocksOf(page).length > 0).sort(),
  );
});

test.each(Object.keys(FOLLOWED))("a reader can follow %s", async (page) => {
  const { first = ":", before = {}, exits = {}, shows, that } = FOLLOWED[page];
  const lines = pawlBlocksOf(page)
    .filter((block) => !isForAServer(block))
    .flatMap(linesOf)
    .filter((line) => !LEFT_OUT.some((pattern) => pattern.test(line)));
  const forLine = (table, line) => Object.entries(table).find(([words]) => new RegExp(words).test(line))?.[1];
  const reader = new Reader();
  await reader.types(first);
  for (const line of lines) {
    if (forLine(before, line)) await reader.types(forLine(before, line));
    await reader.types(line, forLine(exits, line));
  }
  expect(await reader.types(shows)).toMatch(that);
});

test("the library's examples run, and do what the page says", async () => {
  const reader = new Reader();
  mkdirSync(join(reader.box.root, "node_modules"));
  symlinkSync(REPO, join(reader.box.root, "node_modules/pawl"));
  const [run, attention, ...others] = blocksOf("docs/library.md", "js");
  expect(others).toEqual([]);
  reader.box.write("../run.mjs", run);
  reader.box.write(
    "../attention.mjs",
    `${attention}console.log(JSON.stringify([applied, shown.map(({ id }) => id)]));`,
  );
  await reader.types(HOSTED);
  expect(await reader.types("node ../run.mjs")).toContain("done [ 'validated_completion' ]");
  expect(await reader.types("node ../attention.mjs")).toContain(
    '[[{"id":"indent","value":"spaces","via":"default"}],["drop"]]',
  );
});

test("the simplest proposals in the page on capabilities are accepted", () => {
  const proposals = JSON.parse(blocksOf("docs/capabilities.md", "json")[0]);
  expect(vetProposals("mine", proposals)).toEqual(proposals);
});
