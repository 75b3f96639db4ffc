import type { Place } from "../../kernel/import/backlog.ts";
import { some } from "../../kernel/text.ts";
import { headOf, type TextFile } from "./decode.ts";
import { prioritised } from "./details.ts";
import { frontMatterOf, leftOut, rowsOf } from "./outline.ts";

export interface LoopxTodo extends Place {
  role: "archive" | "user" | "agent";
  box: string;
  title: string;
  priority: number | undefined;
  /** The pairs of its `loopx:todo` comment. */
  keys: Record<string, string>;
}

interface LoopxState {
  status: string | undefined;
  objective: string;
  nonGoals: string[];
  nextAction: string;
  todos: LoopxTodo[];
}

/** The first that matches a heading wins. */
const SECTIONS = [
  ["archive", /todo archive|work archive|completed archive|completed work|完成归档|待办归档/],
  ["user", /user todo|owner review reading queue|owner reading queue/],
  ["agent", /agent todo|codex todo/],
  ["objective", /^objective/],
  ["nonGoals", /non-goal/],
  ["nextAction", /next action/],
] as const;

function percentDecoded(value: string): string {
  return new URLSearchParams(`v=${value.replace(/[+&]/g, encodeURIComponent)}`).get("v") ?? value;
}

function addKeys({ keys }: LoopxTodo, comment: string): void {
  for (const [, key = "", value = ""] of comment.matchAll(/\s([\w.-]+)=(\S*)/g))
    keys[key] = /%/.test(value) ? percentDecoded(value) : value;
}

/** LoopX writes each value bare or as a JSON string. */
function frontValue(text: string, key: string): string | undefined {
  const value = new RegExp(`^${key}:(.*)`, "m").exec(frontMatterOf(text)?.matter ?? "")?.[1]?.trim();
  try {
    return value?.startsWith('"') ? String(JSON.parse(value)) : value?.replace(/^'(.*)'$/, "$1");
  } catch {
    return value?.replace(/^"(.*)"$/, "$1");
  }
}

export function readState(source: TextFile, warnings: string[]): LoopxState {
  const [{ file }, text] = [source, headOf(source)];
  const prose = { objective: [] as string[], nonGoals: [] as string[], nextAction: [] as string[] };
  const [todos, unread] = [[] as LoopxTodo[], new Set<string>()];
  let [heading, section]: [string, (typeof SECTIONS)[number][0] | undefined] = ["", undefined];
  let [open, margin] = [undefined as LoopxTodo | undefined, 0];
  for (const row of rowsOf(source, warnings)) {
    if (row.kind === "heading") {
      const named = SECTIONS.find(([, name]) => name.test(row.text.toLowerCase().replace(/\s+/g, " ")))?.[0];
      if (row.level <= 2 || named) [heading, section] = [row.level === 1 ? "" : row.text, named];
      open = undefined;
    } else if (row.kind !== "blank" && row.whole !== "") {
      if (section === "objective" || section === "nonGoals" || section === "nextAction") {
        const lines = prose[section];
        lines.push(row.kind === "item" || row.indent === 0 ? row.text : `${lines.pop() ?? ""} ${row.text}`.trim());
      } else if (section === undefined) {
        if (row.kind === "item" && row.box !== undefined)
          warnings.push(leftOut(file, row, "it is not under a todo heading"));
        else if (heading !== "") unread.add(heading);
      } else if (row.kind === "item" && row.box !== undefined) {
        const { title, priority } = prioritised(row.text);
        [open, margin] = [{ file, line: row.line, role: section, box: row.box, title, priority, keys: {} }, row.indent];
        todos.push(open);
      } else if (open && row.indent > margin) open.title += ` ${row.whole}`;
      else {
        if (row.kind === "item" || row.box !== undefined) warnings.push(leftOut(file, row));
        open = undefined;
      }
    }
    if (open && /^\s*loopx:todo\b/.test(row.comment)) addKeys(open, row.comment);
  }
  if (unread.size > 0) warnings.push(`${file}: These sections are left out: ${some([...unread], 20)}.`);
  const objective = frontValue(text, "objective") || prose.objective.join("\n");
  return {
    status: frontValue(text, "status"),
    objective,
    nonGoals: prose.nonGoals,
    nextAction: prose.nextAction.join("\n"),
    todos,
  };
}
