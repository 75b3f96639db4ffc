import type { Place } from "../../kernel/import/backlog.ts";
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

const STORY = /(?:User\s+Story|用[户戶]故事|使用者故事|\bUS)\s*#?(\d+)/i;

export function storyIn(heading: string): { story: string | undefined; priority: number | undefined } {
  const [number, rank] = [
    STORY.exec(heading)?.[1],
    /(?:Priority|[优優]先[级級])\s*[:：]?\s*P(\d)|[(（]P(\d)[)）]/i.exec(heading),
  ];
  return {
    story: number && `US${Number(number)}`,
    priority: rank ? Math.min(4, Number(rank[1] ?? rank[2])) : undefined,
  };
}

export function unclearIn(text: string, place: Place, about: string[]): Unclear[] {
  if (!/NEEDS CLARIFICATION/i.test(text)) return [];
  return Array.from(
    text.matchAll(/\[NEEDS CLARIFICATION\s*[:：]?((?:[^[\]]|\[[^[\]]*\])*)\]/gi),
    ([, question = ""]) => ({
      ...{ file: place.file, line: place.line },
      ...{ question: question.trim() || text, context: text, about },
    }),
  );
}

interface Block {
  isItem: boolean;
  isNumbered: boolean;
  line: number;
  indent: number;
  level: number;
  text: string;
}

/** Headings, paragraphs and bullets, each on one line. */
function blocksOf(file: TextFile, warnings: string[]): Block[] {
  const blocks: Block[] = [];
  let lastLine = 0;
  for (const { kind, line, indent, level, text, whole } of rowsOf(file, warnings)) {
    if (kind === "blank" || kind === "code") continue;
    const last = blocks.at(-1);
    const isInside = last?.isItem && indent > last.indent + 1 && !/^\**(FR|SC)-\d/.test(text);
    const isWrapped = kind === "text" && line === lastLine + 1 && last?.level === 0 && !text.startsWith("**");
    if (last && kind !== "heading" && (isInside || isWrapped)) last.text += ` ${text}`;
    else
      blocks.push({
        isItem: kind === "item",
        isNumbered: kind === "item" && /^\d/.test(whole),
        line,
        indent,
        level,
        text,
      });
    lastLine = line;
  }
  return blocks;
}

export function readSpec(file: TextFile | undefined, warnings: string[]): FeatureSpec {
  const spec: FeatureSpec = { criteria: new Map(), stories: new Map(), guards: [], unclear: [] };
  if (!file) return spec;
  let [story, storyLevel, scenarios, isAssumptions] = [undefined as string | undefined, 0, 0, false];
  for (const block of blocksOf(file, warnings)) {
    const text = block.text.replaceAll("**", "");
    const [label = "", name] = /^((?:FR|SC)-\d+[a-z]?)\b\s*[:：]?\s*/.exec(text) ?? [];
    let id = name;
    if (block.level > 0) {
      const heading = storyIn(text);
      if (heading.story || block.level <= storyLevel) [story, storyLevel, scenarios] = [heading.story, block.level, 0];
      if (heading.story) spec.stories.set(heading.story, { title: text, priority: heading.priority });
      isAssumptions = /assumption|假[设設]/i.test(text);
    } else if (story && block.isNumbered && /\bGiven\b|\bWhen\b.*\bThen\b|假[设設如定]|给定|給定/i.test(text))
      id = `${story}/AC${++scenarios}`;
    else if (block.isItem && /^Q\s*[:：].*(→|->)\s*A\s*[:：]/.test(text)) spec.guards.push(text);
    else if (block.isItem && isAssumptions && !id) spec.guards.push(`Assumption: ${text}`);
    if (id && spec.criteria.has(id))
      warnings.push(`${file.file}, line ${block.line}: ${id} is a duplicate, and is joined to the first.`);
    if (id) spec.criteria.set(id, `${spec.criteria.get(id) ?? ""} ${text.slice(label.length)}`.trim());
    const about = [id ?? [], story ?? []].flat();
    for (const unclear of unclearIn(text, { file: file.file, line: block.line }, about)) spec.unclear.push(unclear);
  }
  return spec;
}
