/** A hole of a template. In a translation it may carry a mark that says what it holds. */
export const HOLE = /\{(\d+)(?::(\w+))?\}/g;

/** Holes that keep their text, and are told from their neighbours by its shape. An unmarked hole keeps any text. */
export const SHAPES: Record<string, RegExp> = {
  word: /^\S+$/,
  clause: /^(?![^\n]*\. )[^\n]*$/,
  line: /^[^\n]*$/,
  quoted: /^"[^\n]*"$/,
  value: /^("[^\n]*"|[^"\n][^\n]*)$/,
};

/** A step costs at most a few passes over the text, so these two bound the time. */
const MOST_STEPS = 5_000;
const MOST_DEPTH = 10;

export interface Pattern {
  /** The English around the holes. */
  pieces: string[];
  marks: Record<string, string | undefined>;
  translation: string;
}

/** One way to read a text. `changed` has a bit for each of its `size` characters, set where it was translated. */
interface Reading {
  text: string;
  size: number;
  changed: bigint;
}

const kept = (text: string): Reading => ({ text, size: text.length, changed: 0n });
const ours = (text: string): Reading => ({ text, size: text.length, changed: (1n << BigInt(text.length)) - 1n });

function joined(text: string, parts: readonly Reading[]): Reading {
  const changed = parts.reduce((bits, part) => (bits << BigInt(part.size)) | part.changed, 0n);
  return { text, size: parts.reduce((size, part) => size + part.size, 0), changed };
}

export function filled(translation: string, values: readonly (string | number)[]): string {
  return translation.replace(HOLE, (_, hole: string) => String(values[Number(hole)]));
}

/** The longest start first, and then the most words. */
export function patternsOf(entries: Record<string, string>): Pattern[] {
  const patterns = Object.entries(entries).map(([english, translation]) => ({
    pieces: english.split(/\{\d+\}/),
    marks: Object.fromEntries([...translation.matchAll(HOLE)].map(([, hole, mark]) => [hole, mark])),
    translation,
  }));
  const start = ({ pieces }: Pattern): number => pieces[0]?.length ?? 0;
  return patterns.sort((a, b) => start(b) - start(a) || b.pieces.join("").length - a.pieces.join("").length);
}

/**
 * Translates text that was rendered from the patterns. Someone's text in a hole may look like Pawl's, and then there
 * are several readings. One is taken only if it changes no character that another keeps.
 */
export function recognise(patterns: readonly Pattern[], or: string, english: string): string {
  let steps = 0;

  function* cuts(pattern: Pattern, text: string, from: number, values: string[]): Generator<string[]> {
    const piece = pattern.pieces[values.length + 1];
    if (piece === undefined) return from === text.length ? yield values : undefined;
    const isLast = values.length + 2 === pattern.pieces.length;
    let at = isLast ? text.length - piece.length : text.indexOf(piece, from);
    for (; at >= from && ++steps <= MOST_STEPS; at = isLast ? -1 : text.indexOf(piece, at + 1)) {
      const value = text.slice(from, at);
      const mark = pattern.marks[values.length] ?? "";
      if (SHAPES[mark]?.test(value) ?? true) yield* cuts(pattern, text, at + piece.length, [...values, value]);
      else if (value.includes(mark === "word" ? " " : "\n")) return;
    }
  }

  function whole(text: string, depth: number): Reading | undefined {
    const readings: Reading[] = [];
    let longestStart = 0;
    for (const pattern of depth < MOST_DEPTH ? patterns : []) {
      const { pieces, marks, translation } = pattern;
      const [start = ""] = pieces;
      if (!text.startsWith(start) || !text.endsWith(pieces.at(-1) ?? "")) continue;
      // Words that begin one of Pawl's sentences are not taken for the start of a path or a title.
      if (start.length < longestStart && !["known", "own", "first"].includes(marks[0] ?? "")) continue;
      for (const cut of cuts(pattern, text, start.length, [])) {
        const holes = cut.map((value, i) => inHole(marks[i], value, depth + 1));
        if (!holes.every((hole) => hole !== undefined)) continue;
        const parts = pieces.flatMap((piece, i) => [ours(piece), holes[i] ?? kept("")]);
        const values = holes.map((hole) => hole.text);
        readings.push(joined(filled(translation, values), parts));
        longestStart = Math.max(longestStart, start.length);
      }
    }
    const agreed = readings.reduce((bits, { changed }) => bits & changed, -1n);
    return readings.find(({ changed }) => changed === agreed) ?? (readings.length > 0 ? kept(text) : undefined);
  }

  function inHole(mark: string | undefined, text: string, depth: number): Reading | undefined {
    if (text === "" || steps > MOST_STEPS) return kept(text);
    if (mark === "known") return whole(text, depth);
    if (mark === "own") return whole(text, depth) ?? kept(text);
    if (mark === "choices") return { ...ours(text), text: text.replaceAll(" or ", or) };
    if (mark !== "lines" && mark !== "first") return kept(text);
    // An empty line ends Pawl's part, and an indented one goes on with the value above it.
    const [head = ""] = text.split(mark === "first" ? "\n" : /^\n|\n\n/, 1);
    const isOwn = (line: string): boolean => !/^\s/.test(line) && ++steps <= MOST_STEPS;
    const parts = head.split(/(\n)/).map((line) => (isOwn(line) && whole(line, depth)) || kept(line));
    parts.push(kept(text.slice(head.length)));
    return joined(parts.map((part) => part.text).join(""), parts);
  }

  const reading = whole(english, 0);
  // A search that was cut short may have missed a reading.
  return reading && steps <= MOST_STEPS ? reading.text : english;
}
