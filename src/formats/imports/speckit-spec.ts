import { type Place, placed } from "../../kernel/import/backlog.ts";
import { some } from "../../kernel/text.ts";
import type { TextFile } from "./decode.ts";
import { rowsOf } from "./outline.ts";

/** A `[NEEDS CLARIFICATION: …]` marker. */
export interface Unclear extends Place {
  question: string;
  /** The text that it stands in. */
  context: string;
  /** The requirement and the story that it is part of. */
  about: string[];
}

/** What a feature's `spec.md` says. */
export interface FeatureSpec {
  /** By `FR-001`, `SC-001` or `US1/AC1`. */
  criteria: Map<string, string>;
  /** By `US1`. */
  stories: Map<string, { title: string; priority: number | undefined }>;
  /** Assumptions, and questions that were answered. */
  guards: string[];
  unclear: Unclear[];
}

const STORY = /(?:User\s+Story|用[户戶]故事|使用者故事|\bUS)[\s-]*#?(\d+)/i;

const SCENARIO = /\bGiven\b|\bWhen\b(?:(?!\bWhen\b).)*?\bThen\b|^(假[设設如定]|[给給]定)/;

export function storyIn(heading: string): { story: string | undefined; priority: number | undefined } {
  const [number, rank] = [
    STORY.exec(heading)?.[1],
    /(?:Priority|[优優]先[级級])\s*(?:[:：]\s*)?P(\d)|[(（]P(\d)[)）]/i.exec(heading),
  ];
  return {
    story: number && `US${Number(number)}`,
    priority: rank ? Math.min(4, Number(rank[1] ?? rank[2])) : undefined,
  };
}

export function unclearIn(text: string, place: Place, about: string[]): Unclear[] {
  if (!/NEEDS CLARIFICATION/i.test(text)) return [];
  return Array.from(
    text.matchAll(/\[NEEDS CLARIFICATION(?:\s*[:：])?((?:[^[\]]|\[[^[\]]*\]){0,100000})\]/gi),
    ([, question = ""]) => ({
      ...{ file: place.file, line: place.line },
      ...{ question: question.trim() || text, context: text, about },
    }),
  );
}

interface Block {
  isItem: boolean;
  line: number;
  indent: number;
  level: number;
  text: string;
}

/** Headings, paragraphs and bullets, each on one line. */
function blocksOf(file: TextFile, warnings: string[]): Block[] {
  const blocks: Block[] = [];
  let lastLine = 0;
  for (const { kind, line, indent, level, text } of rowsOf(file, warnings)) {
    if (kind === "blank" || kind === "code") continue;
    const last = blocks.at(-1);
    const isInside = last?.isItem && indent > last.indent + 1 && !/^\**(N?FR|SC)-\d/.test(text);
    const isWrapped = kind === "text" && line === lastLine + 1 && last?.level === 0 && !text.startsWith("**");
    if (last && kind !== "heading" && (isInside || isWrapped)) last.text += ` ${text}`;
    else blocks.push({ isItem: kind === "item", line, indent, level, text });
    lastLine = line;
  }
  return blocks;
}

export function readSpec(file: TextFile | undefined, warnings: string[]): FeatureSpec {
  const spec: FeatureSpec = { criteria: new Map(), stories: new Map(), guards: [], unclear: [] };
  if (!file) return spec;
  let [story, storyLevel, scenarios, assumptionsLevel] = [undefined as string | undefined, 0, 0, 0];
  let section = "";
  const [sections, used] = [new Set<string>(), new Set<string>()];
  for (const block of blocksOf(file, warnings)) {
    const text = block.text.replaceAll("**", "");
    const [label = "", name] = /^((?:N?FR|SC)-\d+[a-z]?)\b\s*[:：]?\s*/.exec(text) ?? [];
    const place = { file: file.file, line: block.line };
    let id = name;
    const guards = spec.guards.length;
    if (block.level > 0) {
      const heading = storyIn(text);
      if (heading.story || block.level <= storyLevel) [story, storyLevel, scenarios] = [heading.story, block.level, 0];
      if (heading.story) spec.stories.set(heading.story, { title: text, priority: heading.priority });
      if (assumptionsLevel === 0 || block.level <= assumptionsLevel)
        assumptionsLevel = /assumption|假[设設]/i.test(text) ? block.level : 0;
      section = block.level === 1 ? "" : text;
    } else if (story && block.isItem && SCENARIO.test(text)) id = `${story}/AC${++scenarios}`;
    else if (/^Q\d*\s*[:：].*(→|->|\s)A\s*[:：]/.test(text)) spec.guards.push(text);
    else if (assumptionsLevel > 0 && !id) spec.guards.push(`Assumption: ${text}`);
    else if (section !== "" && !id) sections.add(section);
    if (id || spec.guards.length > guards) used.add(section);
    if (id && spec.criteria.has(id)) warnings.push(placed(place, `${id} is a duplicate, and is joined to the first.`));
    if (id) spec.criteria.set(id, `${spec.criteria.get(id) ?? ""} ${text.slice(label.length)}`.trim());
    const about = [id ?? [], story ?? []].flat();
    for (const unclear of unclearIn(text, place, about)) spec.unclear.push(unclear);
  }
  const leftOut = [...sections].filter((each) => !used.has(each));
  if (leftOut.length > 0) warnings.push(`${file.file}: These sections are left out: ${some(leftOut, 20)}.`);
  return spec;
}
