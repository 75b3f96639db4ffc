import { type Item, placed } from "../../kernel/import/backlog.ts";
import { SIZE } from "../../kernel/limits.ts";
import { globFault } from "../../kernel/paths.ts";
import type { TextFile } from "./decode.ts";
import { leftOut, Passage, type Row, rowsOf } from "./outline.ts";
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
  /** Its heading's, and 0 for a bare line. */
  level: number;
  story: string | undefined;
  priority: number | undefined;
  /** By their labels: Purpose, Goal, Independent Test and Checkpoint. */
  notes: Record<string, string>;
  tasks: Task[];
}

const ID = /^[*`[]*(T\d{3}[a-z\d]*(?:[.-]\d+)?|TXXX)\b[*`\]]*[:：.]?\s*/i;
const TAGS = /^(?:[*`]*\[[^[\]]{1,30}\](?!\()[*`]*(?![*`])\s*){1,9}/;
const TAG = /(?:(?<![*`])[*`]+)?\[(P|US[\s-]?\d+(?:\s*[,/]\s*US\d+)*)\][*`]*\s*/gi;
const PHASE = /^\W*(?:final\s+)?phase\b|^\W*第?.{0,3}[阶階]段/i;
const BARE_PHASE = /^\W*phase \d+\s*[:：—–-]/i;
const SKIPPED = /dependenc|strateg|\bnotes?\b|parallel|execution order|^format|依[赖賴]|策略|[备備][注註]|[并並]行/i;
const NOTE =
  /^\*\*[^\w*]{0,4}?(Purpose|Goal|Independent Test|Checkpoint|目[的标標]|[独獨]立[测測][试試]|[检檢]查[点點])[^*]{0,20}\*\*\s*[:：]?\s*(.*)/i;
const WAITS =
  /(?<!not |n't |不)(?:depends?\s+on|must\s+run\s+after|blocked\s+by|(?<=[(（,;]\s?)(?:after|requires|needs|depends|deps|dependenc(?:y|ies))|依[赖賴][于於]?)((?:[\s:：,，、&+/*`和与與及至到~–—-]|and|through|to|tasks?|completion of|T\d{3}[a-z\d]*(?:\.\d+)?){1,100000})/gi;
const PATH = /`([^`\s]+)`|(?:\b(in)\s+)?(?<![\w/.:@-])([\w.@[](?:\/\([\w.-]+\)|[\w.@/*[\]-])*)/g;

export function isTaskLine({ kind, box, text }: Row): boolean {
  return kind === "item" && box !== undefined && ID.test(text);
}

export function isTagged({ text }: Row): boolean {
  return text.replace(ID, "").search(TAG) === 0;
}

/** A word is a path if it is a file in a folder, or if it is set off as one and looks like a file or a folder. */
function pathsIn(text: string): string[] {
  const paths = new Set<string>();
  for (const [, ticked, isAfterIn, bare = ""] of text.slice(0, SIZE.objective).matchAll(PATH)) {
    const path = ticked ?? bare.replace(/(?<!\.)\.+$/, "");
    const isFile = /[^/.]{2}\.[a-z][a-z\d]{0,5}$|\/[^/]*\.[a-z][a-z\d]{0,5}$|^\.[a-z][\w.]+$/.test(path);
    const isPath = ticked || isAfterIn ? isFile || /^(?![A-Z/]+$).*\//.test(path) : isFile && path.includes("/");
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

function taskOf(row: Row, file: string, phase: Phase, isAfterBarrier: boolean, warnings: string[]): Task {
  const warn = (sentence: string): number => warnings.push(placed({ file, line: row.line }, sentence));
  const [label = "", id] = ID.exec(row.text) ?? [];
  let [isParallel, story] = [false, phase.story];
  const title = row.text.slice(label.length).replace(TAGS, (tags) =>
    tags.replace(TAG, (_, tag: string) => {
      isParallel ||= /^p$/i.test(tag);
      story = storyIn(tag).story ?? story;
      return "";
    }),
  );
  const key = id?.toUpperCase() === "TXXX" ? undefined : id?.toUpperCase();
  if (key === undefined)
    warn(
      id ? "It has the template's id TXXX, so it is known by its words." : "It has no id, so it is known by its words.",
    );
  if (row.box !== " " && row.box !== "x") warn(`Its box is [${row.box}], not [ ] or [x], so it is open.`);
  const [status, paths] = [row.box === "x" ? "done" : "open", pathsIn(title)] as const;
  return { key, file, line: row.line, title, detail: "", status, isParallel, isAfterBarrier, story, paths };
}

function phaseOf(heading: string, level: number): Phase {
  return { heading, level, ...storyIn(heading), notes: {}, tasks: [] };
}

/** A phase is a level-2 heading. Files that have none use another level, or a bare line. */
function startsPhase({ kind, level, text }: Row, phase: Phase, isSkipped: boolean): boolean {
  if (kind === "text") return phase.level === 0 && BARE_PHASE.test(text);
  if (level === 1) return BARE_PHASE.test(text);
  return (
    level === 2 || (level === 3 && !isSkipped && PHASE.test(text) && (phase.level === 3 || !PHASE.test(phase.heading)))
  );
}

/** The title of a `tasks.md`, and its phases in the order of the file. */
export function readTasks(source: TextFile, warnings: string[]): { title: string | undefined; phases: Phase[] } {
  const { file } = source;
  let [title, phase, isSkipped, isAfterBarrier] = [undefined as string | undefined, phaseOf("", 0), false, false];
  let open: { task: Task; indent: number; passage: Passage } | undefined;
  let [note, isListDue, lastLine] = [undefined as string | undefined, false, 0];
  const [phases, unboxed] = [[phase], new Map<string, Row>()];
  for (const row of rowsOf(source, warnings)) {
    if (row.kind === "blank" || row.whole === "") continue;
    const [isTask, isPhase] = [isTaskLine(row), startsPhase(row, phase, isSkipped)];
    const isProse = row.kind === "text" && row.box === undefined && !isPhase && !row.text.startsWith("**");
    const isWrapped = isProse && row.line === lastLine + 1;
    lastLine = row.line;
    if (open && !isTask && (isWrapped || row.indent > open.indent + Number(row.kind === "item"))) {
      open.passage.add(row);
      open.task.detail = open.passage.text;
      continue;
    }
    const [, label, text = ""] = (row.kind !== "code" && NOTE.exec(row.text)) || [];
    if (label) phase.notes[label] = `${phase.notes[label] ?? ""} ${text}`.trim();
    // A label that stands alone, or leads up to a colon, is followed by its list.
    if (label) [note, isListDue] = [label, /(^|[:：])$/.test(text)];
    else if (note && isListDue && row.kind === "item" && row.box === undefined) phase.notes[note] += ` ${row.text};`;
    else if (note && isWrapped) phase.notes[note] += ` ${row.text}`;
    else note = undefined;
    open = undefined;
    const id = row.kind === "code" || isSkipped ? undefined : ID.exec(row.text.replace(/^\|\s*/, ""))?.[1];
    if (id && !isTask) unboxed.set(id.toUpperCase(), row);
    if (isPhase) {
      phase = phaseOf(row.text.replaceAll("**", ""), row.level);
      isSkipped = (!PHASE.test(row.text) && !phase.story && SKIPPED.test(row.text)) || /^\W*parallel/i.test(row.text);
      if (!isSkipped) phases.push(phase);
    } else if (row.level === 1) title = /^\W*Tasks\s*[:：]\s*(.+)/i.exec(row.text)?.[1] ?? title ?? row.text;
    else if (row.level > 2) isAfterBarrier ||= row.level <= Math.max(3, phase.level + 1);
    else if (row.kind !== "item" || row.box === undefined) continue;
    else if (isSkipped || !(isTask || PHASE.test(phase.heading)))
      warnings.push(leftOut(file, row, "it is not a task of a phase"));
    else {
      const task = taskOf(row, file, phase, isAfterBarrier, warnings);
      [open, isAfterBarrier] = [{ task, indent: row.indent, passage: new Passage() }, false];
      phase.tasks.push(task);
    }
  }
  for (const { tasks } of phases) for (const { key = "" } of tasks) unboxed.delete(key);
  for (const row of unboxed.values()) warnings.push(leftOut(file, row));
  return { title, phases: phases.filter(({ tasks }) => tasks.length > 0) };
}
