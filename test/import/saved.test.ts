import { execFileSync } from "node:child_process";
import { symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { refused } from "../library/open.ts";
import { issue, jsonl, rig, said } from "./rig.ts";
import { BACKLOG, BEADS, CHECKLIST, loopx, STATE, TASK_MASTER, TASKS } from "./samples.ts";

function gbk(text) {
  const codes = new Map();
  const decoder = new TextDecoder("gbk");
  for (let high = 0xa1; high < 0xf8; high++)
    for (let low = 0xa1; low < 0xff; low++) codes.set(decoder.decode(Uint8Array.of(high, low)), [high, low]);
  return Buffer.from([...text].flatMap((each) => codes.get(each) ?? each.charCodeAt(0)));
}

const WAYS = {
  "a byte order mark": (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  CR: (text) => text.replaceAll("\n", "\r"),
  "UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "big-endian UTF-16 with no mark": (text) => Buffer.from(text, "utf16le").swap16(),
  GBK: gbk,
  tabs: (text) => text.replace(/^( {2})+/gm, (spaces) => "\t".repeat(spaces.length / 2)),
  "blank lines": (text) => `\n\n${text.replace(/\n(?= *- \[|\{)/g, "\n\n")}\n \n`,
  "other bullets": (text) => text.replace(/^( *)- \[/gm, "$1• ["),
};

const SAMPLES = {
  markdown: CHECKLIST,
  speckit: TASKS.replace("🎯", ""),
  beads: BEADS,
  taskmaster: TASK_MASTER,
  backlog: BACKLOG["work/tasks/job-2 - Plant 种.md"],
  loopx: STATE,
};

test.each(Object.entries(SAMPLES))("%s gives the same todos however it was saved", async (format, text) => {
  const { save, todos } = await rig();
  const result = async (content, id) => {
    const answer = await save(`${id}/source`, content, { id });
    const rows = (await todos(id)).map(({ title, status, priority, after, expected_output }) => {
      return [title, status, priority, after, expected_output];
    });
    return { format: answer.format, rows };
  };
  const clean = await result(text, "clean");
  expect(clean.format).toBe(format);
  for (const [i, [way, saved]] of Object.entries(WAYS).entries())
    expect(await result(saved(text), `g${i}`), way).toEqual(clean);
  if (/markdown|speckit/.test(format))
    expect(await result(`Notes from Monday\n\n${text.replace(/^---.*?---/s, "")}`, "preamble")).toEqual(clean);
});

const BAD = [
  ["a.md", Buffer.from("- [ ] One\n- [ ] R\xe9sum\xe9s\n", "latin1"), "line 2: The text is not UTF-8"],
  ["a.md", "- [ ] One\n\n- [ ] T\0wo\n", "line 3: It holds a NUL byte"],
  ["a.png", Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"), "NUL byte"],
  ["a.md", "", "is empty"],
  ["a.md", "# Only prose\n", "has no todos"],
  ["a.json", '{"name": "x"}', "no format that Pawl knows"],
  ["a.jsonl", `${jsonl(issue("a"))}\n{"id": "x-b", "tit`, "line 3: Each line must be one JSON object"],
  ["a.jsonl", jsonl(issue("a"), issue("b", { title: " " })), "line 2: This entry has no title"],
  ["a.jsonl", jsonl(issue("a", {}, { b: "blocks" }), issue("b", {}, { a: "blocks" })), "cycle: x-a → x-b → x-a"],
  ["a.json", '{"tasks": [\n{"id": 1, "title": "a"}\n{"id": 2}]}', "line 3: It is not valid JSON"],
  ["a.json", '{"tasks": [\n{"id": 1, "title": "a", "subtasks": 3}]}', "line 2: subtasks must be a list"],
  ["a.json", `{"tasks": ${"[".repeat(100_000)}`, "nested too deeply"],
  ["a.md", "---\nid: T-1\ntitle: a\nstatus: b\ndependencies: []\nid: c\n---\n", "line 6: It is not valid YAML"],
];

test("a bad file is refused with its cause and its line, and adds no goal", async () => {
  const { save, pawl } = await rig();
  for (const [path, content, cause] of BAD)
    expect(await refused(save(path, content))).toMatchObject({ exitCode: 2, message: expect.stringContaining(cause) });
  expect((await pawl.status()).goals).toEqual([]);
});

test("a pipe, a huge file and a path that leads out of the source are refused unread", async () => {
  const outside = { "../out.md": "- [ ] Secret", "a/x": "", "b/x": "" };
  const { pawl, box } = await rig({ ...outside, ...loopx([], { state_file: "../out.md" }) });
  execFileSync("mkfifo", [join(box.project, "pipe")]);
  truncateSync(box.write("huge.md", ""), 200 * 2 ** 20);
  symlinkSync(join(box.root, "out.md"), join(box.project, "a/TODO.md"));
  const causes = {
    ...{ pipe: "not a regular file", "huge.md": "larger than 128 MiB", none: "no file or folder" },
    ...{ a: "leads out of the source", ".": "leads out of the source", b: "no format" },
  };
  for (const [path, cause] of Object.entries(causes))
    expect((await refused(pawl.import({ path }))).message).toContain(cause);
});

test("long text is cut only with a warning, and codes in it reach no terminal", async () => {
  const { save, todos, box } = await rig();
  const title = `\u001b[2JA\0b ${"long ".repeat(200)}end`;
  const answer = await save("a.jsonl", jsonl(issue("a", { title }), issue("b", { description: "x".repeat(200_000) })));
  expect(said(answer)).toMatch(/line 1: The title is cut.*line 2: The details are cut/s);
  const [a, b] = await todos();
  expect([a.title.length, b.expected_output.length]).toEqual([500, 100_000]);
  const { stdout } = await box.text("todo", "show", a.id);
  expect(stdout).toMatch(/│ Ab long .* end\n/);
  expect(stdout).not.toContain("\u001b");
});
