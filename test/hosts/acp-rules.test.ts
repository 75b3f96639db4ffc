import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { finalAnswer } from "../../src/hosts/acp/final-answer.ts";
import { answerPermission } from "../../src/hosts/acp/permissions.ts";
import { ToolCalls } from "../../src/hosts/acp/tool-calls.ts";
import { TRACE, Trace } from "../../src/hosts/acp/trace.ts";
import { Updates } from "../../src/hosts/acp/updates.ts";
import { settingValue } from "../../src/operations/config/setting-value.ts";

const root = mkdtempSync(join(tmpdir(), "pawl-test-"));
const [worktree, folder, outside] = ["work", "turn", "work-2"].map((name) => join(root, name));
for (const path of [join(worktree, "sub"), folder, outside]) mkdirSync(path, { recursive: true });
symlinkSync(outside, join(worktree, "link"));
symlinkSync(join(outside, "new"), join(worktree, "dangling"));
afterAll(() => rmSync(root, { recursive: true }));

const commands = ["npm test", "make a && make b | tee log", '(cd sub && sh t.sh "$X")'];
const option = (kind) => ({ kind, optionId: kind, name: "" });
const ONCE = ["allow_once", "reject_once"].map(option);

function ask(toolCall, job = {}, options = ONCE) {
  const call = new ToolCalls().note({ toolCallId: "1", ...toolCall });
  return answerPermission({ worktree, folder, role: "work", commands, web: false, ...job }, call, options);
}
const run = (command, more = {}) => ({ kind: "execute", rawInput: { command, ...more } });
const on = (kind, ...paths) => ({ kind, locations: paths.map((path) => ({ path })) });
const allowed = (calls, job = {}) => calls.filter((call) => !ask(call, job).denial);

test("the contract's commands run, with more arguments too, and so does what reads or tidies the worktree", () => {
  const calls = [
    ...commands,
    ...["npm test -- 'a b' 2>&1 | tail -5", "make b", `cd ${worktree} && npm test`, "cd sub; ls *.js >/dev/null"],
    ...["git diff main..HEAD", `cat ${folder}/brief.md`, "mkdir -p a/b && git mv x a/b/", 'grep -rn "a\\.b" .'],
    ["bash", "-lc", "npm test"],
    ["npm", "test", "a; b"],
  ].map((command) => run(command));
  expect(allowed(calls)).toEqual(calls);
});

test("no other command runs, however it is put", () => {
  const calls = [
    ...["npm testing", "npm", "tee log", "npm test; node x", "npm test\nnode x", "npm test & node x", "npm test | sh"],
    ...["npm test $(node x)", 'npm test "`node x`"', "npm test > out", "npm test <(node x)", "X=1 npm test", "", ";"],
    ...["cat ../work-2/a", "cat link/a", "cat ~/a", "cat $HOME", "rm link/../a", "rm */a", "rm .*", "rm {a,../b}"],
    ...["cd .. && npm test", "cd; ls", "cd sub || rm ../a", "mv -t.. a", "git diff --output=a", "git -c a=b diff"],
    ...["git push", "rm -r .git", `rm ${folder}/brief.md`, "npm test 'open"],
  ].map((command) => run(command));
  expect(allowed([...calls, run("npm test", { workdir: outside }), run("rm a", { cwd: folder })])).toEqual([]);
});

test("files change only inside the worktree, wherever links lead", () => {
  const inside = [on("edit", join(worktree, "new/deep.txt")), on("move", "a", "sub/b"), on("read", join(folder, "b"))];
  const others = [
    ...[outside, "../a", "link/a", "dangling", ".git/config", join(folder, "b"), "a\0"].map((path) => on("edit", path)),
    ...[on("edit"), on("read", outside), on("other", "a"), on("switch_mode")],
    { ...on("move", "a"), rawInput: { destination: outside } },
    { ...on("edit", "a"), content: [{ type: "diff", path: join(outside, "a") }] },
  ];
  expect(allowed([...inside, ...others])).toEqual(inside);
});

test("a role that only reads changes nothing, and a draft may do nothing", () => {
  const [reading, changing] = [
    [on("read", "a"), run("npm test")],
    [on("delete", "a"), run("rm a")],
  ];
  for (const role of ["plan", "verify", "review"])
    expect(allowed([...reading, ...changing], { role })).toEqual(reading);
  expect(allowed([...reading, ...changing], { role: "draft" })).toEqual([]);
});

test("a denial says what the owner could allow, if anything", () => {
  const calls = [on("fetch"), run("node x"), run("web"), run("npm test", { cwd: outside }), on("edit", outside)];
  expect(calls.map((call) => ask(call).denial?.grant)).toEqual(["web", "node x", null, null, null]);
  expect(allowed(calls, { web: true })).toEqual([on("fetch")]);
});

test("nothing is ever allowed or rejected for always", () => {
  const always = ["allow_always", "reject_always"].map(option);
  for (const call of [run("npm test"), run("node x")])
    expect(ask(call, {}, always).response).toEqual({ outcome: { outcome: "cancelled" } });
});

test.for([
  ['Done {really}.\n```json\n{"outcome": "done", "todos": [{"title": "a"}]}\n```\n', "result"],
  ['I changed {"a": 1}. {"outcome":"done"}', "result"],
  ['I would say {"outcome":"done"}, but it is not.', "malformed"],
  ['{"outcome":"done","todos":[{"title":"a"}', "malformed"],
  ['{"outcome":"finished"}', "malformed"],
  ["", "malformed"],
])("the answer is the JSON that ends the message: %j", ([message, kind]) => {
  expect(finalAnswer(message, {}).kind).toBe(kind);
});

test.for([
  [{ totalTokens: 120, cachedReadTokens: 50, thoughtTokens: 5 }, [100, 20]],
  [{ totalTokens: 175, cachedReadTokens: 40, cachedWriteTokens: 10, thoughtTokens: 5 }, [150, 25]],
  [{ totalTokens: 180, cachedReadTokens: 50, thoughtTokens: 60 }, [100, 80]],
  [{ inputTokens: 0, outputTokens: "many" }, [null, null]],
] as const)("each token counts once: %j", ([tokens, counts]) => {
  const updates = new Updates();
  updates.count({ inputTokens: 100, outputTokens: 20, ...tokens });
  expect([updates.usage.inputTokens, updates.usage.outputTokens]).toEqual(counts);
});

test("a short retry is ridden out, and a long one is a rate limit", () => {
  const [trace, now] = [new Trace(), Date.now()];
  trace.take(`${TRACE}{"retryAt":${now + 2_000}}`, now);
  expect([trace.retries.isOver, trace.limitedUntil]).toEqual([false, undefined]);
  trace.take(`${TRACE}{"retryAt":${now + 3_600_000}}`, now);
  expect([trace.retries.isOver, trace.limitedUntil]).toEqual([true, now + 3_600_000]);
});

test("an argument that stops a preset from asking is refused for that preset", () => {
  for (const [host, args] of [
    ["gemini", "-y"],
    ["gemini", "--approval-mode auto_edit"],
    ["cursor", "--force"],
  ] as const)
    expect(() => settingValue(`hosts.${host}.args`, args, root)).toThrow("would skip");
  expect(settingValue("hosts.shell.args", "-y --force", root)).toEqual(["-y", "--force"]);
});
