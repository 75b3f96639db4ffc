import { type Item, placed } from "../../kernel/import/backlog.ts";
import { SIZE } from "../../kernel/limits.ts";
import { globFault } from "../../kernel/paths.ts";
import { quoted } from "../../kernel/text.ts";
import type { TextFile } from "./decode.ts";
import { Passage, type Row, rowsOf } from "./outline.ts";
import { storyIn } from "./speckit-spec.ts";

export interface Task extends Item {
  isParallel: boolean;
  /** A subheading stands before it. */
  isAfterBarrier: boolean;
  story: string | undefined;
  paths: string[];
}

export interface Phase {
  heading: string;
  story: string | undefined;
  priority: number | undefined;
  /** By their labels: Purpose, Goal, Independent Test and Checkpoint. */
  notes: Record<string, string>;
  tasks: Task[];
}

const ID = /^[*`[]*(T\d{3,}[a-z\d]*(?:[.-]\d+)?|TXXX)\b[*`\]]*[:：.]?\s*/i;
const TAG = /^[*`]*\[(P|US\s?\d+(?:\s*[,/]\s*US\d+)*)\][*`]*\s*/i;
const PHASE = /^\W*(?:final\s+)?phase\b|^\W*第?.{0,3}[阶階]段/i;
const SKIPPED = /dependenc|strateg|\bnotes?\b|parallel|execution order|^format|依[赖賴]|策略|[备備][注註]|[并並]行/i;
const NOTE = /^\*\*[^\w*]*(Purpose|Goal|Independent Test|Checkpoint)[^*]{0,20}\*\*\s*[:：]?\s*(.*)/i;
const WAITS =
  /(?:depends?\s+on|must\s+run\s+after|依[赖賴][于於]?)((?:[\s:：,，、&+/*`和与與及至到~–—-]|and|through|to|tasks?|T\d{3,}[a-z\d]*(?:\.\d+)?)+)/gi;
const PATH = /`([^`\s]+)`|(?:\b(in)\s+)?(?<![\w/.:@-])([\w.@[][\w.@/*[\]-]*)/g;

export function isTaskLine({ kind, box, text }: Row): boolean {
  return kind === "item" && box !== undefined && ID.test(text);
}

/** A word is a path if it is a file in a folder, or if it is set off as one and looks like a file or a folder. */
function pathsIn(text: string): string[] {
  const paths = new Set<string>();
  for (const [, ticked, isAfterIn, bare = ""] of text.slice(0, SIZE.objective).matchAll(PATH)) {
    const path = ticked ?? bare.replace(/\.+$/, "");
    const isFile = /[^/.]{2}\.[a-z][a-z\d]{0,5}$|\/[^/]*\.[a-z][a-z\d]{0,5}$|^\.[a-z][\w.]+$/.test(path);
    const isPath = ticked || isAfterIn ? isFile || path.includes("/") : isFile && path.includes("/");
    if (isPath && !/:|^[!@]/.test(path) && path.length <= SIZE.path && !globFault(path)) paths.add(path);
  }
  return [...paths].slice(0, SIZE.list);
}

/** The ids that a task says it waits for. A range stands for the tasks of the file that lie in it. */
export function dependenciesIn(text: string, keys: readonly string[], places: ReadonlyMap<string, number>): string[] {
  return Array.from(text.matchAll(WAITS), ([, list = ""]) =>
    Array.from(
      list.toUpperCase().matchAll(/(T\d[A-Z\d]*(?:\.\d+)?)(?:\s*(?:[-–—~至到]|THROUGH|TO)\s*(T\d[A-Z\d]*))?/g),
      ([, first = "", last = first]) => {
        const [from = -1, to = -1] = [places.get(first), places.get(last)];
        return from >= 0 && to >= from ? keys.slice(from, to + 1) : [...new Set([first, last])];
      },
    ),
  ).flat(2);
}

function taskOf(row: Row, file: string, phase: Phase, isAfterBarrier: boolean, warn: (sentence: string) => void): Task {
  const [label = "", id] = ID.exec(row.text) ?? [];
  let [title, isParallel, story] = [row.text.slice(label.length), false, phase.story];
  for (let tag = TAG.exec(title); tag; tag = TAG.exec(title)) {
    title = title.slice(tag[0].length);
    isParallel ||= /^p$/i.test(tag[1] ?? "");
    story = storyIn(tag[1] ?? "").story ?? story;
  }
  const key = id?.toUpperCase() === "TXXX" ? undefined : id?.toUpperCase();
  if (key === undefined)
    warn(
      id ? "It has the template's id TXXX, so it is known by its words." : "It has no id, so it is known by its words.",
    );
  if (row.box !== " " && row.box !== "x") warn(`Its box is [${row.box}], not [ ] or [x], so it is open.`);
  const [status, paths] = [row.box === "x" ? "done" : "open", pathsIn(title)] as const;
  return { key, file, line: row.line, title, detail: "", status, isParallel, isAfterBarrier, story, paths };
}

function phaseOf(heading: string): Phase {
  return { heading, ...storyIn(heading), notes: {}, tasks: [] };
}

/** The title of a `tasks.md`, and its phases in the order of the file. */
export function readTasks(source: TextFile, warnings: string[]): { title: string | undefined; phases: Phase[] } {
  const { file } = source;
  let [title, phase, isSkipped, isAfterBarrier] = [undefined as string | undefined, phaseOf(""), false, false];
  let open: { task: Task; indent: number; passage: Passage } | undefined;
  let note: string | undefined;
  const phases = [phase];
  for (const row of rowsOf(source, warnings)) {
    if (row.kind === "blank" || row.whole === "") continue;
    const warn = (sentence: string): void => void warnings.push(placed({ file, line: row.line }, sentence));
    const isTask = isTaskLine(row);
    if (open && row.indent > open.indent + Number(row.kind === "item") && !isTask) {
      open.passage.add(row);
      open.task.detail = open.passage.text;
      continue;
    }
    const [, label, text = ""] = (row.kind !== "code" && NOTE.exec(row.text)) || [];
    // A label that stands alone is followed by its list.
    if (note && row.kind === "item" && row.box === undefined) phase.notes[note] += ` ${row.text}`;
    else note = label && text === "" ? label : undefined;
    if (label) phase.notes[label] = `${phase.notes[label] ?? ""} ${text}`.trim();
    open = undefined;
    if (row.level === 1) title = /^\W*Tasks\s*[:：]\s*(.+)/i.exec(row.text)?.[1] ?? title ?? row.text;
    else if (row.level === 2 || (row.level === 3 && !isSkipped && PHASE.test(row.text) && !PHASE.test(phase.heading))) {
      phase = phaseOf(row.text);
      isSkipped = (!PHASE.test(row.text) && !phase.story && SKIPPED.test(row.text)) || /^\W*parallel/i.test(row.text);
      if (!isSkipped) phases.push(phase);
    } else if (row.level > 2) isAfterBarrier ||= row.level === 3;
    else if (row.kind !== "item" || row.box === undefined) continue;
    else if (isSkipped || !(isTask || PHASE.test(phase.heading)))
      warn(`${quoted(row.whole)} is left out: it is not a task of a phase.`);
    else {
      open = { task: taskOf(row, file, phase, isAfterBarrier, warn), indent: row.indent, passage: new Passage() };
      phase.tasks.push(open.task);
      isAfterBarrier = false;
    }
  }
  return { title, phases: phases.filter(({ tasks }) => tasks.length > 0) };
}
