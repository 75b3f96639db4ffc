import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { parseKill } from "../../src/capabilities/connector/kill.ts";
import { addressOf } from "../../src/capabilities/content/destination.ts";
import { holdsText, isHtml, pageText } from "../../src/capabilities/content/page-text.ts";
import { faultsOf, normalised, quoteFinder, unsourced } from "../../src/capabilities/content/text.ts";
import { removedNames } from "../../src/capabilities/evolve/public-names.ts";
import { readOtherFiles, readReview, readTriage } from "../../src/capabilities/evolve/read-answers.ts";
import { paramsText, parseParams } from "../../src/capabilities/experiment/change.ts";
import { readAnswer } from "../../src/capabilities/explore/answer.ts";
import { apiFor, issueAt, ownerOfRemote } from "../../src/capabilities/issue/address.ts";
import { defused, referencesIn } from "../../src/capabilities/issue/references.ts";
import { scrubbed } from "../../src/channels/scrub.ts";
import { checkedTarget } from "../../src/channels/target.ts";
import { readCandidate } from "../../src/formats/candidate.ts";
import { readExport } from "../../src/formats/export-file.ts";
import { goalFileOf } from "../../src/formats/goal-file.ts";
import { decoded } from "../../src/formats/imports/decode.ts";
import { readBacklogs, recognise } from "../../src/formats/imports/formats.ts";
import { Source } from "../../src/formats/imports/source.ts";
import { layoutOf } from "../../src/formats/install/layout.ts";
import { planInstall, planUninstall } from "../../src/formats/install/plan.ts";
import { readAllMetrics } from "../../src/formats/metrics/read-metrics.ts";
import { readEvent } from "../../src/hooks/event.ts";
import { mayRun } from "../../src/hosts/acp/commands.ts";
import { AcpEvents } from "../../src/hosts/acp/events.ts";
import { finalAnswer } from "../../src/hosts/acp/final-answer.ts";
import { parseAnswer } from "../../src/hosts/answer.ts";
import { ClaudeEvents } from "../../src/hosts/claude-events.ts";
import { CodexEvents } from "../../src/hosts/codex-events.ts";
import { partsOf } from "../../src/hosts/command-parts.ts";
import { parseResult } from "../../src/hosts/result.ts";
import { iso, isoOrNull } from "../../src/kernel/duration.ts";
import { homePaths } from "../../src/kernel/leaks/home-paths.ts";
import { SIZE } from "../../src/kernel/limits.ts";
import { termsOf, wordsAsked } from "../../src/kernel/memory/terms.ts";
import { globFault, matcher, overlaps } from "../../src/kernel/paths.ts";
import { addedMarker, mayAffectOthers, mayWriteTo } from "../../src/kernel/protection/code.ts";
import { spliceFor } from "../../src/kernel/protection/manifests.ts";
import { reachOf } from "../../src/kernel/protection/reach.ts";
import { withApprovedTests } from "../../src/kernel/protection/rust.ts";
import { treeOf } from "../../src/kernel/protection/tree.ts";
import { firstOccurrence } from "../../src/kernel/recurrence.ts";
import { isPlaceholder, vagueWord } from "../../src/kernel/spec/vague.ts";
import { settingValue } from "../../src/operations/config/setting-value.ts";
import { choice, duration, number, orNone, past } from "../../src/operations/fields.ts";
import { parseInput } from "../../src/operations/input.ts";
import { readCommand } from "../../src/operations/request/read-command.ts";
import { readSaved } from "../../src/packs/content/read-text.ts";
import { placeOfRemote, withoutCredentials } from "../../src/providers/git/remote.ts";
import { retryAfterMs } from "../../src/providers/response.ts";
import { checkBackup } from "../../src/store/backup-file.ts";
import { locationOf } from "../../src/store/open-store.ts";
import { readReceipt } from "../../src/verify/receipt/read.ts";
import { firstFailures } from "../../src/views/briefs/first-failures.ts";
import { fenced, inline } from "../../src/views/markdown.ts";
import { plain } from "../../src/views/plain.ts";
import { asVisible } from "../../web/lib/visible.ts";
import { SAMPLE as GOAL, parse as parseGoal } from "../goal-file/sample.ts";
import * as imports from "../import/samples.ts";
import { sample as receiptSample } from "../receipt/sample.ts";
import * as samples from "./samples.ts";

export interface Parser {
  /** Each is read without an error. */
  samples: string[];
  /** Calls the parser as Pawl does. It is given the same input as text and as bytes. */
  read: (text: string, bytes: Buffer) => unknown;
  /** The size of the largest input that reaches it, where that is under a mebibyte. */
  most?: number;
}

export const FOLDER = realpathSync(mkdtempSync(join(tmpdir(), "pawl-parsers-")));

function written(folder: string, name: string, content: string | Buffer): string {
  const path = join(FOLDER, folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

const flag = (field, ...samples: string[]): Parser => ({
  samples,
  read: (text) => parseInput("verb", { fields: { field } }, { field: text }),
});

const setting = (name, ...samples: string[]): Parser => ({
  samples,
  most: SIZE.command,
  read: (text) => settingValue(name, text, "/"),
});

/** What a model answered reaches its reader only as a value. */
const answer = (sample: object, read: (value: unknown) => unknown): Parser => ({
  samples: [JSON.stringify(sample)],
  read(text) {
    const end = parseAnswer(text, "review");
    return end.kind === "answer" && read(end.value);
  },
});

/** A host's output and then its end, which has to be fit to store and to show. */
const stream = (samples: string[], open, endOf): Parser => ({
  samples,
  read(text) {
    const events = open();
    for (const line of text.split("\n")) {
      // A longer line of stderr is not taken.
      if (line.length <= 16_384 && events.takeTrace?.(line, 0)) continue;
      for (const activity of events.take(line, 0)) activity.trim();
    }
    return endOf(events).map((end) => [JSON.stringify(end), isoOrNull(end?.retryAt ?? null)]);
  },
});
const ASKED = [{ role: "work" }, { role: "review", schema: {} }];

/** One file of a source. With others beside it, their folder is imported. */
function imported(name: string, files: Record<string, string>): Parser {
  const folder = mkdtempSync(join(FOLDER, "import-")).slice(FOLDER.length);
  for (const [path, content] of Object.entries(files)) written(folder, path, content);
  return {
    samples: [files[name]],
    async read(_text, bytes) {
      const path = written(folder, name, bytes);
      const source = await Source.open(Object.keys(files).length > 1 ? "." : path, { cwd: FOLDER + folder, env: {} });
      return readBacklogs(source, recognise(source));
    },
  };
}
const SPEC_KIT = { "specs/001-box/tasks.md": imports.TASKS, "specs/001-box/spec.md": imports.SPEC };
const LOOPX = imports.loopx([["r", "quota_slot_spent", "2020-01-01T00:00:00Z", { slots: 1 }]]);

/** Installs beside one file of the host's, and uninstalls. */
function installed(host, name: string, sample?: string): Parser {
  const layout = layoutOf(host, "project", { argv: ["pawl"], typed: "pawl", home: null }, "1.0.0");
  const after = (plan, texts: Map<string, string>) => {
    const { changes } = plan(layout, { root: "/p", read: (path) => texts.get(path), has: (path) => texts.has(path) });
    return new Map([...texts, ...changes.map(({ path, text }) => [path, text ?? undefined])]);
  };
  const path = name || layout.record;
  return {
    samples: [sample ?? after(planInstall, new Map()).get(path)],
    most: 1_000_000,
    read: (text) => after(planUninstall, after(planInstall, new Map([[path, text]]))),
  };
}

/** What a check reaches when one file of the project holds the text. */
const reached = (check: string, path: string, sample: string): Parser => ({
  samples: [sample],
  most: 1_000_000,
  read: (text) => reachOf([check], treeOf(new Map([[path, { mode: "100755", id: "1" }]])), (is) => (is ? text : "")),
});

const manifest = ([path, sample]): [string, Parser] => [
  `a change to ${path}`,
  { samples: [sample], most: 1_000_000, read: (text) => spliceFor(path)(sample, text, new Set(["jest"]), false) },
];

const testFile = ([path, sample]): [string, Parser] => [
  `the markers in ${path}`,
  {
    samples: [sample],
    most: 1_000_000,
    read: (text) => [addedMarker(path, sample, text), mayAffectOthers(path, text), mayWriteTo(path, text)],
  },
];

const { spec } = await parseGoal(GOAL);
const GROUNDS = { previous: spec, sources: {}, isFixed: () => false, words: [], heard: 0, project: "" };
const { receipt, markdown } = receiptSample();
const JOB = { role: "work", commands: ["npm test"], worktree: FOLDER, folder: FOLDER };

export const PARSERS: Record<string, Parser> = {
  "a duration": flag(duration(""), "90s", "1.5h"),
  "a past time": flag(past(""), "7d", "2030-01-31T09:00"),
  "a choice": flag(choice("", ["low", "high"]), "High"),
  "a number": flag(orNone(number("N", "", { min: 0, max: 9 })), "none"),
  "a library call's inputs": answer({ n: 1, at: "2h", level: "low" }, (raw) => {
    const fields = { n: orNone(number("N", "", { min: 0, max: 9 })), at: duration(""), level: choice("", ["low"]) };
    return parseInput("verb", { fields }, raw);
  }),
  "a requested command": {
    samples: ["pawl quota set --compute 0.5 --goal 'a b'", 'goal edit --check "make $T" --scope=src/*.ts'],
    most: SIZE.command,
    read: readCommand,
  },
  "quiet hours": setting("notify.quiet_hours", "22:00-08:00", "22 ~ 8"),
  "shell words": setting("check_wrapper", `env -i "A=$B c" 'd' e\\ f`, '["nice", "-n"]'),
  "the owner's patterns": setting("leaks.patterns", '["ACME-[0-9]+", "(?i)falcon"]'),
  "a schedule": {
    samples: ["*/5 9-17 1,L * MON-FRI", "@daily"],
    most: SIZE.title,
    read: (cron) => iso(firstOccurrence({ cron, timeZone: "UTC" }, 0)),
  },
  "a kill rule": { samples: ["below -0.5 after 3 reads", "flat for 2d"], most: SIZE.title, read: parseKill },
  "a glob": {
    samples: ["./src/**/*.{ts,tsx}", "!app/(shop)/[id]/+(a|b)?.md"],
    most: SIZE.path,
    read: (glob) => [globFault(glob), matcher([glob])(`src/${"a".repeat(60)}.js`), overlaps([glob], ["src/*.ts"])],
  },
  "a database URL": {
    samples: ["postgresql://u:p@[::1]:5432/db?sslmode=require"],
    read: (url) => locationOf("/", url),
  },
  "a remote's URL": {
    samples: ["https://u:p@example.com/o/r.git/", "git@example.com:o/r.git"],
    read: (url) => [withoutCredentials(url), placeOfRemote(url), ownerOfRemote(url)],
  },
  "a channel's address": {
    samples: ["https://u:p%41@example.com/a/topic?k=v"],
    most: SIZE.command,
    read: (address) => scrubbed(address, checkedTarget({ kind: "ntfy", address, secret: null })),
  },
  "an issue's address": {
    samples: ["https://example.com/o/r/issues/12#top"],
    most: SIZE.path,
    read: (link) => apiFor(issueAt(link), link),
  },
  "references to issues": {
    samples: ["Fixes: o/r#1, closes gh-2 and https://example.com/o/r/issues/3 @ann <!-- -->"],
    read: (text) => [referencesIn(text, "o/r"), defused(text)],
  },
  "Retry-After": { samples: ["1.5", "Wed, 21 Oct 2099 07:28:00 GMT"], read: (text) => iso(retryAfterMs(text) ?? 0) },

  "a check": {
    samples: [`cd "a" && X=1 npx --yes sh -c 'make -C b t' | tee $(pwd)/log 2>&1; npm run -w p test # all`],
    most: SIZE.command,
    read: (check) => [reachOf([check], treeOf(new Map()), () => ""), partsOf(check), mayRun(JOB, check, [])],
  },
  "a check's script": reached("./t.sh", "t.sh", samples.SCRIPT),
  "a check's Makefile": reached("make test", "Makefile", samples.MAKEFILE),
  "a check's package.json": reached("npm test", "package.json", samples.MANIFESTS["package.json"]),
  ...Object.fromEntries(Object.entries(samples.MANIFESTS).map(manifest)),
  ...Object.fromEntries(Object.entries(samples.TESTS).map(testFile)),
  "Rust's inline tests": {
    samples: [samples.TESTS["tests/a.rs"]],
    most: 1_000_000,
    read: (text) => withApprovedTests(samples.TESTS["tests/a.rs"], text),
  },
  "exported names": {
    samples: ["/* a */ export const a = 'b'; // c\nexport { d as e, f };\nmodule.exports = { g: (h) => `i` };\n"],
    read: (text) => removedNames(new Map([["a.js", text]]), new Map()),
  },

  "a goal file": { samples: [GOAL, JSON.stringify(goalFileOf("g", spec))], read: (_text, bytes) => parseGoal(bytes) },
  "a criterion's words": {
    samples: ["Fast: under 200 ms in v1.2, 包括甲、乙, 是否更好"],
    most: SIZE.objective,
    read: (text) => [vagueWord(text), isPlaceholder(text)],
  },
  "a model's candidate": answer({ ...goalFileOf("g", spec), ...samples.CANDIDATE }, (it) => readCandidate(it, GROUNDS)),
  "a review": answer(samples.REVIEW, (it) => [readReview(it, ["/p"]), readTriage(it, ["F-1-1"]), readOtherFiles(it)]),
  "an exploration's answer": answer(samples.EXPLORED, (value) => readAnswer(value, ["/p"])),
  "a host's result": { samples: [samples.RESULT], read: (text) => JSON.stringify(parseResult(text)) },
  "an agent's last message": {
    samples: [`Done {"a": 1}.\n\`\`\`json\n${samples.RESULT}\n\`\`\``, "**Outcome**: progress"],
    read: (message) => JSON.stringify(finalAnswer({ message, claim: "" }, ASKED[0])),
  },
  "Claude Code's events": stream(
    samples.CLAUDE,
    () => new ClaudeEvents(0, false),
    (events) => [...ASKED.map((asked) => events.end(asked)), events.denied()],
  ),
  "Codex's events": stream(
    samples.CODEX,
    () => new CodexEvents(0, undefined),
    (events) => ASKED.map((asked) => events.end(null, asked)),
  ),
  "an ACP agent's events": stream(
    samples.ACP,
    () => new AcpEvents(null),
    ({ updates, trace }) => [finalAnswer(updates, ASKED[0]), { retryAt: trace.limitedUntil }],
  ),
  "a hook's input": { samples: samples.HOOKS, read: readEvent },

  "a file's encoding": { samples: ["\ufeff- [ ] 搬家 café\r\n"], read: (_text, bytes) => decoded(bytes, "a.md", []) },
  "a checklist": imported("TODO.md", { "TODO.md": imports.CHECKLIST }),
  "Spec Kit's tasks": imported("specs/001-box/tasks.md", SPEC_KIT),
  "Spec Kit's spec": imported("specs/001-box/spec.md", SPEC_KIT),
  Beads: imported("issues.jsonl", { "issues.jsonl": imports.BEADS }),
  "Task Master": imported("tasks.json", { "tasks.json": imports.TASK_MASTER }),
  "Backlog.md's settings": imported("work/config.yml", imports.BACKLOG),
  "Backlog.md's task": imported("work/tasks/job-2 - Plant 种.md", imports.BACKLOG),
  "LoopX's registry": imported(".loopx/registry.json", LOOPX),
  "LoopX's state": imported(".codex/goals/shop/ACTIVE_GOAL_STATE.md", LOOPX),
  "LoopX's runs": imported("runtime/goals/shop/runs/index.jsonl", LOOPX),
  "an export": {
    samples: [samples.EXPORT],
    async read(_text, bytes) {
      for await (const _page of readExport({ path: "export", bytes }));
    },
  },
  "a backup": { samples: [samples.BACKUP], read: (_text, bytes) => checkBackup(written("", "backup", bytes)) },
  "a receipt": { samples: [markdown, JSON.stringify({ receipt })], read: readReceipt },
  "a metrics file": { samples: samples.METRICS, read: (text) => readAllMetrics(text) },
  "a trial's parameters": {
    samples: ['{"rate": 0.1, "layers": [1, {"a": null}]}'],
    read: (text) => paramsText(parseParams(text) ?? {}),
  },

  "a host's JSONC": installed("claude", ".claude/settings.json", samples.JSONC),
  "a host's TOML": installed("codex", ".codex/config.toml", samples.TOML),
  "a marked block": installed("codex", "AGENTS.md", "# Ours\n\n<!-- pawl:begin -->\nOld\n<!-- pawl:end -->\n"),
  "an installation's record": installed("codex", ""),

  "a saved source": {
    samples: [samples.MARKDOWN],
    read: (_text, bytes) => readSaved({ cwd: "/", report() {} }, written("", "source", bytes), undefined),
  },
  "a page": { samples: [samples.HTML], read: (html) => [isHtml(html), pageText(html), holdsText(html, "Absent")] },
  "a piece's Markdown": {
    samples: [samples.MARKDOWN],
    read: (text) => [faultsOf(normalised(text), [], 9), holdsText("Absent", text), unsourced(text, [])],
  },
  "a quoted source": { samples: [samples.MARKDOWN], read: (source) => quoteFinder(source)("1111111111") },
  "a destination's reply": {
    samples: ['{"post": {"id": "a/b c"}}'],
    most: SIZE.replyBytes,
    read: (output) => addressOf("https://example.com/{post.id}/{reply}", { status: "ok", output }),
  },
  "a program's output": {
    samples: [samples.OUTPUT],
    read: (text) => [plain(text), homePaths(text, "/home/ann"), fenced(text), inline(text), firstFailures(text)],
  },
  "a note's terms": {
    samples: ["Run parseHTML_fast in src/a.ts 之前先构建"],
    most: SIZE.note,
    read: (text) => [termsOf({ text, paths: [] }), wordsAsked({ words: text, paths: [] }, true)],
  },
  "the dashboard's text": { samples: [samples.OUTPUT], read: (text) => asVisible.call({}, "output", text) },
};
