import type { Event, ScalarLayout } from "js-yaml";
import { messageOf } from "../kernel/errors.ts";
import { keyNamed, MOST } from "./goal-keys.ts";
import type { Path, Source } from "./shape.ts";

type Library = typeof import("js-yaml");

const MOST_DEPTH = 20;
/** What aliases may add, counting each value as its text and this much more. */
const VALUE_WEIGHT = 8;
const MOST_ALIASED = MOST.fileMiB * 2 ** 20;

/** Why a text is no YAML that Pawl reads. */
export class SyntaxFault extends Error {
  readonly line: number;

  constructor(line: number, message: string) {
    super(message);
    this.line = line;
  }
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

/** A goal file starts with an ASCII character, so a zero byte beside it tells UTF-16 that has no mark. */
function decoded(bytes: Uint8Array): string {
  const [first, second] = bytes;
  const encoding = first === 0xfe || first === 0 ? "utf-16be" : first === 0xff || second === 0 ? "utf-16le" : "utf-8";
  const text = new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, "\n");
  try {
    if (!text.includes("\0")) new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const message = "The text is not UTF-8 or UTF-16; it may be GBK or Windows-1252. Save the file as UTF-8.";
    throw new SyntaxFault(lineAt(text, text.indexOf("\ufffd")), message);
  }
  if (!text.includes("\0")) return text;
  throw new SyntaxFault(lineAt(text, text.indexOf("\0")), "It holds a NUL byte. Save the file as plain UTF-8 text.");
}

/** YAML takes `check：make`, `check:make` and `// a note` for prose. */
function markSlip(text: string): string | undefined {
  if (/^(```|\/[/*] )/.test(text)) return "A Markdown fence or a // comment is not YAML or JSON. Remove it.";
  const key = /^([^:：\n]{2,24})(?:：|:(?=[^ \t\n]))/.exec(text)?.[1];
  return (
    key &&
    keyNamed(key) &&
    `${key.trim()} needs an ASCII colon and a plain space after it, not full-width ones. Put prose that starts so in quotes.`
  );
}

function indentSlip(row: string): string | undefined {
  if (!/^ *[\t\u00a0\u3000]\s*\S/.test(row)) return undefined;
  return "It is indented with a tab, a full-width space or a no-break space. Use plain spaces.";
}

/** The parser's own reason often names a later line and another cause than the slip that led to it. */
function explained(text: string, line: number, reason: string): SyntaxFault {
  const rows = text.split("\n", line);
  const isJson = /^\s*\{/.test(text);
  if (/duplicated/.test(reason)) return new SyntaxFault(line, "A key is given twice. Keep one.");
  if (/maxDepth/.test(reason)) return new SyntaxFault(line, "Lists or mappings are nested too deeply for a goal file.");
  for (let at = Math.max(0, rows.length - 10); at < rows.length; at++) {
    const row = rows[at] ?? "";
    const slip = markSlip(row.replace(/^[\s-]*/, "").replace(/^"(\w+)"(?=：)/, "$1")) || (!isJson && indentSlip(row));
    if (slip) return new SyntaxFault(at + 1, slip);
  }
  const message = `It is not valid YAML or JSON (${reason}). Check the indentation, use ASCII punctuation between values, and quote text that has ": " or starts with a symbol.`;
  return new SyntaxFault(line, message);
}

/** Refuses what would be read as other than it looks, and aliases that multiply, before anything is built. */
function vet({ EVENT_ID, SCALAR_STYLE }: Library, text: string, events: readonly Event[]): void {
  const anchors = new Map<string, number>();
  const open: { anchor: string; from: number }[] = [];
  let [weight, aliased, documents] = [0, 0, 0];
  const refuse = (offset: number, message: string | false | undefined): void => {
    if (message) throw new SyntaxFault(lineAt(text, offset), message);
  };
  for (const event of events) {
    if (event.type === EVENT_ID.DOCUMENT) documents++;
    else if (event.type === EVENT_ID.POP) {
      const closed = open.pop();
      if (closed?.anchor) anchors.set(closed.anchor, weight - closed.from);
    } else if (event.type === EVENT_ID.ALIAS) {
      const added = anchors.get(text.slice(event.anchorStart, event.anchorEnd)) ?? 0;
      [weight, aliased] = [weight + added, aliased + added];
      refuse(event.anchorStart, aliased > MOST_ALIASED && "Its aliases expand to too much. Write the values out.");
    } else {
      const [start, end] =
        event.type === EVENT_ID.SCALAR ? [event.valueStart, event.valueEnd] : [event.start, event.start];
      const anchor = event.anchorStart < 0 ? "" : text.slice(event.anchorStart, event.anchorEnd);
      refuse(start, documents > 1 && start >= 0 && "A second document starts here. Keep one goal in a file.");
      const isTagged = event.tagStart >= 0 && text.slice(event.tagStart, event.tagEnd) !== "!!str";
      refuse(event.tagStart, isTagged && "YAML would drop the ! that starts this value. Put the value in quotes.");
      if (event.type !== EVENT_ID.SCALAR) open.push({ anchor, from: weight });
      else if (event.style === SCALAR_STYLE.PLAIN) {
        const scalar = text.slice(start, end);
        refuse(start, markSlip(scalar) || (text[start - 1] === "\n" && indentSlip(scalar)));
      }
      weight += VALUE_WEIGHT + end - start;
      // Until it closes, a collection that names itself is endless.
      if (anchor) anchors.set(anchor, event.type === EVENT_ID.SCALAR ? VALUE_WEIGHT + end - start : Infinity);
    }
  }
}

interface Place {
  line: number;
  isBareItem: boolean;
  inside: Map<string | number, Place>;
}

/** Where each value was written. A mapping's value is placed at its key. */
function placesOf(yaml: Library, text: string, events: readonly Event[]): Place {
  let [next, line, lineEnd] = [1, 1, text.indexOf("\n")];
  const read = (isInFlowList: boolean): Place => {
    const event = events[next++];
    const start = !event ? 0 : "start" in event ? event.start : "valueStart" in event ? event.valueStart : 0;
    for (; lineEnd >= 0 && lineEnd < start; lineEnd = text.indexOf("\n", lineEnd + 1)) line++;
    const isBare = event?.type === yaml.EVENT_ID.SCALAR && event.style === yaml.SCALAR_STYLE.PLAIN;
    const place: Place = { line, isBareItem: isInFlowList && isBare, inside: new Map() };
    if (!event || !("start" in event)) return place;
    for (let key = events[next]; key && key.type !== yaml.EVENT_ID.POP; key = events[next]) {
      const isList = event.type === yaml.EVENT_ID.SEQUENCE;
      const first = read(isList && event.style === yaml.COLLECTION_STYLE.FLOW);
      if (isList) place.inside.set(place.inside.size, first);
      else
        place.inside.set("valueStart" in key ? yaml.getScalarValue(text, key) : "", {
          ...read(false),
          line: first.line,
        });
    }
    next++;
    return place;
  };
  return read(false);
}

/** YAML, and so JSON, with every scalar but null as the text that was written. It throws a `SyntaxFault`. */
export async function readYaml(bytes: Uint8Array): Promise<{ value: unknown; source: Source }> {
  const text = decoded(bytes);
  const yaml = await import("js-yaml");
  try {
    const events = yaml.parseEvents(text, { maxDepth: MOST_DEPTH });
    vet(yaml, text, events);
    const schema = yaml.FAILSAFE_SCHEMA.withTags(yaml.nullCoreTag, yaml.mergeTag);
    const [value] = yaml.constructFromEvents(events, { source: text, schema, maxTotalMergeKeys: -1 });
    let root: Place | undefined;
    const source = (path: Path): Place => {
      root ??= placesOf(yaml, text, events);
      return path.reduce((place, key) => place.inside.get(key) ?? place, root);
    };
    return { value, source };
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    throw explained(text, (error.mark?.line ?? 0) + 1, error.reason || messageOf(error));
  }
}

export async function yamlText(value: object): Promise<string> {
  const yaml = await import("js-yaml");
  const quoteSlips = (layout: ScalarLayout): void => {
    if (markSlip(layout.node.value)) layout.style = yaml.SCALAR_STYLE.DOUBLE_QUOTED;
  };
  const scalarStyleRules = [quoteSlips, ...Object.values(yaml.DEFAULT_SCALAR_STYLE_RULES)];
  return yaml.dump(value, { noRefs: true, lineWidth: -1, quoteStyle: "double", scalarStyleRules });
}
