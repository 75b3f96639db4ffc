import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Cost, costOf, figuresOf, TODOS } from "./backlog.ts";
import type { Figure, Rig } from "./rig.ts";

const each = <Row>(make: (n: number) => Row): Row[] => Array.from({ length: TODOS }, (_, i) => make(i + 1));
const title = (n: number): string => `Port module ${n} to the new logger 日志`;
const isDone = (n: number): boolean => n <= TODOS / 10;
const box = (n: number): string => (isDone(n) ? "[x]" : "[ ]");
const description = "Keep the levels as they are, and add a test.";

/** Each source's files, the one to import first. Every todo has details, and all but the checklist's form one chain. */
const SOURCES: Record<string, () => [path: string, text: string][]> = {
  markdown: () => {
    const item = (n: number): string => `- ${box(n)} [P${n % 5}] ${title(n)}\n  ${description}`;
    return [["TODO.md", each((n) => item(n).replace(/^/gm, "  ".repeat((n - 1) % 10))).join("\n")]];
  },
  beads: () => {
    const issue = (n: number): object => ({
      ...{ id: `log-${n}`, title: title(n), description, status: isDone(n) ? "closed" : "open", priority: n % 5 },
      ...{ issue_type: "task", created_at: "2030-01-01T00:00:00Z", updated_at: "2030-01-01T00:00:00Z" },
      dependencies: n > 1 ? [{ issue_id: `log-${n}`, depends_on_id: `log-${n - 1}`, type: "blocks" }] : [],
    });
    return [["issues.jsonl", each((n) => JSON.stringify(issue(n))).join("\n")]];
  },
  taskmaster: () => {
    const tasks = each((n) => ({
      ...{ id: n, title: title(n), description, status: isDone(n) ? "done" : "pending", priority: "medium" },
      ...{ dependencies: n > 1 ? [n - 1] : [], subtasks: [] },
    }));
    return [["tasks.json", JSON.stringify({ master: { tasks } }, null, 2)]];
  },
  speckit: () => {
    const task = (n: number): string => `- ${box(n)} T${1_000 + n} ${title(n)} in src/m${n}.ts\n  ${description}`;
    return [["tasks.md", `# Tasks: Logger\n## Phase 1: Setup\n${each(task).join("\n")}`]];
  },
  loopx: () => {
    const keys = (n: number): string => `todo_id=todo_${n} note=Add%20a%20test resume_when=todo_done:todo_${n - 1}`;
    const todo = (n: number): string =>
      `- ${box(n)} ${title(n)}\n  <!-- loopx:todo ${n > 1 ? keys(n) : "todo_id=todo_1"} -->`;
    return [["ACTIVE_GOAL_STATE.md", `## Agent Todo\n${each(todo).join("\n")}`]];
  },
  backlog: () => [
    ["backlog.config.yml", "project_name: logger\n"],
    ...each((n): [string, string] => [
      `backlog/tasks/task-${n} - Port.md`,
      `---\nid: TASK-${n}\ntitle: ${title(n)}\nstatus: ${isDone(n) ? "Done" : "To Do"}\ndependencies: [${n - 1 || ""}]\n---\n${description}\n`,
    ]),
  ],
};

/** Every format into a store of its own, then again, and then the commands of a tick. */
export async function importing(rig: Rig): Promise<Figure[]> {
  rig.commit({ "README.md": "A project\n" });
  return Object.entries(SOURCES).flatMap(([format, make]) => {
    const files = make().map(([path, text]) => {
      const file = join(rig.root, format, path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text);
      return file;
    });
    const pawl = (...args: string[]): Cost => costOf(rig, `${format}-data`, "said", "--json", ...args);
    const [first, again] = [pawl("import", files[0] ?? ""), pawl("import", files[0] ?? "")];
    pawl("todo", "list");
    const { total } = JSON.parse(readFileSync(join(rig.root, "said"), "utf8")) as { total: number };
    if (total !== TODOS) throw new Error(`${format} gave ${total} todos.`);
    const tick = ["status", "quota should-run", "todo list", "todo claim --agent me"];
    const slowest = Math.max(...tick.map((command) => pawl(...command.split(" ")).seconds));
    return [
      ...figuresOf(`${format}, 100,000 todos`, first),
      ...figuresOf("  again", again),
      { name: "  slowest of status, should-run, list and claim", value: `${(slowest * 1_000).toFixed(0)} ms` },
    ];
  });
}
