import { expect, test } from "vitest";
import { refused } from "../library/open.ts";
import { issue, jsonl, rig, said } from "./rig.ts";

const text = (...lines) => `${lines.join("\n")}\n`;
const order = (todos) =>
  todos.map(({ title, waits_on }) => `${title.split(" ")[0]}: ${waits_on.map((each) => each.split(" ")[0]).sort()}`);

test("any bullet or outline number before a box makes a todo, and a box elsewhere is named", async () => {
  const { save, todos } = await rig();
  const bullets = ["a.", "iv)", "1.1", "1.2.", "(1)", "一、", "►", "→", "o", "\uf0b7", "- -"];
  const others = ["", "### [ ] Heading", "| [x] | Cell |", "Write `- [ ] like this`, or a[x] = 1"];
  const { warnings } = await save("a.md", text("# List", ...bullets.map((each, i) => `${each} [ ] N${i}`), ...others));
  expect((await todos()).map(({ title }) => title)).toEqual(bullets.map((_, i) => `N${i}`));
  expect(warnings).toEqual([expect.stringContaining("Heading"), expect.stringContaining("Cell")]);
});

test("a bullet with no box names the items under it", async () => {
  const { save, todos } = await rig();
  const list = text(
    "# App",
    "## Soon",
    "- Server",
    "  - [ ] Tests",
    "- Client",
    "  - Web",
    "    - [ ] Tests",
    "- Stray",
  );
  expect((await save("a.md", list)).warnings).toEqual([expect.stringContaining('line 8: "- Stray"')]);
  const details = (await todos()).map(({ expected_output }) => expected_output);
  expect(details).toEqual(["under: Soon > Server", "under: Soon > Client > Web"]);
});

test("short Chinese files are told from UTF-8, and other alphabets are not taken for them", async () => {
  const { save } = await rig();
  const gbk = (hex) => Buffer.concat([Buffer.from("- [ ] "), Buffer.from(hex, "hex")]);
  const files = [
    [gbk("d7b4ccac"), "状态"],
    [gbk("cdb3d2bb"), "统一"],
    [Buffer.from("一、\n- [ ] 一", "utf16le"), "一"],
    ...["да", "ação «é»", "κακά"].map((title) => [`- [ ] ${title}`, title]),
  ];
  for (const [bytes, title] of files)
    expect((await save("a.md", bytes, { dry_run: true })).goals[0].preview).toMatchObject([{ title }]);
});

test("a tool's chatter before its JSON is named as the fault", async () => {
  const { save } = await rig();
  const { message } = await refused(save("saved", `Warning: no daemon\n${jsonl(issue("a"))}`));
  expect(message).toMatch(/line 1: .*Warning: no daemon/);
});

test.each(["# @", "### @", "**@**", "@"])("Spec Kit's phases may be written as %s", async (form) => {
  const { save, todos } = await rig();
  const phase = (name) => form.replace("@", name);
  const first = [phase("Phase 1: Setup"), "- [ ] T001 [P] A", "- [ ] T002 [P] B"];
  await save("plan.md", text("# Work for May", "", ...first, "", phase("Phase 2: Core"), "- [ ] T003 [P] C"));
  expect(order(await todos())).toEqual(["A: ", "B: ", "C: A,B"]);
});

test("a Spec Kit task keeps a wrapped line, its tags in any order, and other words for a dependency", async () => {
  const { save, todos, pawl } = await rig();
  const tasks = text(
    ...["# Tasks: Shop", "## Phase 1: Core", "**Checkpoint**: It starts", "and stops"],
    ...["- [ ] T001 [P] A in CI/CD and app/(shop)/[id]/page.tsx", "- [ ] T002 [P] B", "(depends on T001)"],
    ...["- [ ] T003 [P] C (after T002)", "- [ ] T004 [Web] [P] D, blocked by T001", "- T005 No box", "- T001 is first"],
  );
  expect(said(await save("tasks.md", tasks))).toBe(
    'tasks.md, line 10: "- T005 No box" is left out: it has no checkbox.',
  );
  const all = await todos();
  expect(order(all)).toEqual(["A: ", "B: A", "C: B", "[Web]: A"]);
  expect(all[0].paths).toEqual(["app/(shop)/[id]/page.tsx"]);
  expect((await pawl.goalShow()).goal.criteria).toMatchObject([{ text: "It starts and stops" }]);
});

test("all of a spec's assumptions and answers are guards, and its other sections are named", async () => {
  const spec = text(
    ...["# Shop", "## Clarifications", "- **Q**: Which port?", "  **A**: Any", "## Needs", "- **NFR-001**: Fast"],
    ...["## Assumptions", "People are online.", "### Tools", "- Git is there", "## Out of scope", "- Phones"],
  );
  const { pawl } = await rig({ "tasks.md": "- [ ] T001 A", "spec.md": spec });
  expect(said(await pawl.import({ path: "." }))).toBe("spec.md: These sections are left out: Out of scope.");
  expect((await pawl.goalShow()).goal).toMatchObject({
    criteria: [{ id: "NFR-001" }],
    guards: ["Q: Which port? A: Any", "Assumption: People are online.", "Assumption: Git is there"],
  });
});

test("a Task Master subtask that names its own task still comes before it", async () => {
  const { save, todos } = await rig();
  const tasks = [{ id: 3, title: "Whole", subtasks: [{ id: 1, title: "Part", dependencies: [3] }] }];
  expect(said(await save("tasks.json", JSON.stringify({ tasks })))).toContain("is its own task");
  expect(order(await todos())).toEqual(["Whole: Part", "Part: "]);
});

test("a status of one's own that says done is done", async () => {
  const { save } = await rig();
  const task = text("---", "id: task-1", "title: A", "status: ✅ Done", "dependencies: []", "---");
  for (const content of [jsonl(issue("a", { status: "done" })), task])
    expect(await save("saved", content)).toMatchObject({ goals: [{ added: { done: 1 } }], warnings: [] });
});

test("Backlog.md's files are all read, whatever their number and size, and what is no task is named", async () => {
  const task = (n, more = "", body = "") => [
    `backlog/tasks/task-${n} - A.md`,
    `---\nid: task-${n}\ntitle: Fix #${n}\nstatus: To Do\n${more}---\n${body}`,
  ];
  const files = Array.from({ length: 230 }, (_, i) => task(i + 1, i > 0 ? `dependencies: [task-${i}]\n` : ""));
  files.push(task(231, "ordinal: 0\n", `${"\n".repeat(300_000)}The end`), ["backlog/tasks/old/task-9.md", ""]);
  const { pawl, todos } = await rig(Object.fromEntries(files));
  expect(said(await pawl.import({ path: "." }))).toBe("backlog/tasks/old is left out: it is not a task.");
  const all = await todos();
  expect(all[0]).toMatchObject({ title: "Fix #231", expected_output: expect.stringContaining("The end") });
  expect(all.slice(2).map(({ waits_on }) => waits_on)).toEqual(files.slice(0, 229).map((_, i) => [`Fix #${i + 1}`]));
});
