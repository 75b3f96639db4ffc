/**
 * A manifest cut into pieces that join up to its text again. Parsing and printing it would lose the comments and
 * layout of a file that goes back to the agent.
 */
export interface Part {
  text: string;
  /** The section that it lies in. A header lies in its own, and comes first. */
  section: string;
  /** `fixed` must stay as approved. `growing` is a list that may gain members and lose none. */
  guard: "fixed" | "growing" | null;
  isHeader?: boolean;
}

const squeezed = (parts: Part[]): string =>
  parts.map(({ section, text }) => section + text.replace(/\s+/g, " ").trim()).join("\n");

const members = (parts: Part[]): string[] =>
  parts.flatMap(({ guard, text }) => (guard === "growing" ? (text.match(/[\w./*:@-]+/g) ?? []) : []));

/** The candidate's text with the guarded parts of the approved one. Nothing when they have no place there. */
export function withGuardedParts(approved: Part[], candidate: Part[], canAppend: boolean): string | undefined {
  const kept = new Set(members(candidate));
  const hasShrunk = members(approved).some((member) => !kept.has(member));
  const isGuarded = ({ guard }: Part): boolean => guard === "fixed" || (guard === "growing" && hasShrunk);
  const textOf = (parts: Part[]): string => parts.map(({ text }) => text).join("");
  let missing = approved.filter(isGuarded);
  if (squeezed(missing) === squeezed(candidate.filter(isGuarded))) return textOf(candidate);

  const free = candidate.filter((part) => !isGuarded(part));
  const result = free.flatMap((part) => {
    if (!part.isHeader) return [part];
    const own = missing.filter(({ section }) => section === part.section);
    missing = missing.filter(({ section }) => section !== part.section);
    return [part, ...own];
  });
  if (missing.length > 0 && !canAppend) return undefined;
  const [left, sections] = [new Set(missing), new Set(missing.map(({ section }) => section))];
  return textOf([
    ...result,
    ...approved.filter((part) => left.has(part) || (part.isHeader && sections.has(part.section))),
  ]);
}

export type Guard = (key: string, text: string) => Part["guard"];

/** Every key repeats its section's name. */
const LONGEST_SECTION = 500;

const linesOf = (text: string): string[] => text.match(/[^\n]+\n?|\n/g) ?? [];

/** Each statement is given to `guard` by its whole dotted key, however the file spells it. */
function tableParts(statements: string[], guard: Guard): Part[] {
  const plain = (key: string): string => key.replace(/["'\s[\]]/g, "");
  let section = "";
  const parts = statements.map((statement): Part => {
    const text = statement.endsWith("\n") ? statement : `${statement}\n`;
    if (/^\s*([#;]|$)/.test(text)) return { text, section, guard: null };
    const header = /^\s*\[[^\]]*\]/.exec(text)?.[0];
    if (header) section = plain(header).slice(0, LONGEST_SECTION);
    const key = header ? section : [section, plain(text.split(/[=:]/, 1)[0] ?? "")].filter(Boolean).join(".");
    // An escape could spell any key, and so could what was cut off.
    const isUnknown = key.includes("\\") || section.length === LONGEST_SECTION;
    return { text, section, guard: isUnknown ? "fixed" : guard(key, text), isHeader: header !== undefined };
  });
  return [{ text: "", section: "", guard: null, isHeader: true }, ...parts];
}

const TOML_TOKEN =
  /"""(?:[^\\]|\\[\s\S])*?(?:"{3,5}|$)|'''[\s\S]*?(?:'{3,5}|$)|"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?|#.*|[[\]{}\n]/g;

/** Each header, key with its value, comment and empty line, with its line break. */
export function tomlStatements(text: string): string[] {
  const statements: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of text.matchAll(TOML_TOKEN)) {
    if (token === "[" || token === "{") depth++;
    else if (token === "]" || token === "}") depth--;
    else if (token === "\n" && depth <= 0) {
      statements.push(text.slice(start, index + 1));
      start = index + 1;
    }
  }
  return [...statements, text.slice(start)].filter(Boolean);
}

export function tomlParts(text: string, guard: Guard): Part[] {
  return tableParts(tomlStatements(text), guard);
}

/** An indented line continues the value above it. */
export function iniParts(text: string, guard: Guard): Part[] {
  const statements: string[] = [];
  let open = -1;
  for (const line of linesOf(text)) {
    if (open >= 0 && /^[ \t]+\S/.test(line)) statements[open] += statements.splice(open + 1).join("") + line;
    else statements.push(line);
    if (/^[^\s#;]/.test(line)) open = line.startsWith("[") ? -1 : statements.length - 1;
  }
  return tableParts(statements, guard);
}

export function lineParts(text: string, guard: (line: string) => Part["guard"]): Part[] {
  return linesOf(text).map((line) => ({
    text: line.endsWith("\n") ? line : `${line}\n`,
    section: "",
    guard: guard(line),
  }));
}

const XML_TAG = /<!--[\s\S]*?(?:-->|$)|<!\[CDATA\[[\s\S]*?(?:\]\]>|$)|<(\/?)([\w.:-]+)(?![\w.:-])[^<>]*>/g;

/** Each child of an element in `sections` is a part, given to `guard` by a key such as `project.build`. */
export function xmlParts(text: string, sections: RegExp, guard: Guard): Part[] {
  const parts: Part[] = [];
  let [section, start, depth, key] = ["", 0, 0, ""];
  const cut = (end: number, rest: Partial<Part> = {}): void => {
    parts.push({ text: text.slice(start, end), section, guard: null, ...rest });
    start = end;
  };
  for (const { 0: tag, 1: closes, 2: name, index } of text.matchAll(XML_TAG)) {
    if (!name) continue;
    const [end, isEmpty] = [index + tag.length, tag.endsWith("/>")];
    if (depth === 0 && closes) {
      cut(end);
      section = section.slice(0, Math.max(0, section.lastIndexOf(".")));
      continue;
    }
    if (depth === 0) key = section ? `${section}.${name}` : name;
    if (depth === 0 && !isEmpty && sections.test(key)) {
      section = key;
      cut(end, { isHeader: true });
      continue;
    }
    if (!isEmpty) depth += closes ? -1 : 1;
    if (depth === 0) cut(end, { guard: guard(key, text.slice(start, end)) });
  }
  cut(text.length);
  return parts;
}
