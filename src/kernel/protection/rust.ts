import { codeIn, mayAffectOthers } from "./code.ts";

interface Item {
  /** Such as `mod tests 1`, for the first item of that name. */
  key: string;
  start: number;
  end: number;
  text: string;
}

const ATTRIBUTES = /(?:#\[[^\]]{0,500}\]\s*)+/g;
const FOR_TESTS = /#\[(?:cfg\((?:all\()?test\b|(?:\w+::)?(?:rs)?test\b)/;

/** Where the item that starts at `from` ends: at its `;`, at the brace that closes it, or with what encloses it. */
function endOf(code: string, from: number): number {
  let depth = 0;
  for (let at = from; at < code.length; at++) {
    const mark = code.charAt(at);
    if ("{[(".includes(mark)) depth++;
    else if ("}])".includes(mark) && --depth < 0) return at;
    if (depth === 0 && (mark === ";" || (mark === "}" && code[at + 1] !== ";"))) return at + 1;
  }
  return code.length;
}

/** The modules and functions of a source file that exist only for tests. */
function testItems(text: string): Item[] {
  const code = codeIn(text, "rust");
  const items: Item[] = [];
  const seen = new Map<string, number>();
  for (const { 0: attributes, index: start } of code.matchAll(ATTRIBUTES)) {
    if (start < (items.at(-1)?.end ?? 0) || !FOR_TESTS.test(attributes)) continue;
    const body = start + attributes.length;
    const name = /^(?:pub\S* )?(?:async )?((?:mod|fn) \w+)/.exec(code.slice(body, body + 300))?.[1];
    if (!name) continue;
    const end = endOf(code, body);
    seen.set(name, (seen.get(name) ?? 0) + 1);
    items.push({ key: `${name} ${seen.get(name)}`, start, end, text: text.slice(start, end) });
  }
  return items;
}

export function hasInlineTests(text: string): boolean {
  return testItems(text).length > 0;
}

/** The candidate's code with the approved inline tests. New ones stay, unless they could end the run. */
export function withApprovedTests(approved: string, candidate: string): string {
  const missing = new Map(testItems(approved).map(({ key, text }) => [key, text]));
  let [result, at] = ["", 0];
  for (const { key, start, end, text } of testItems(candidate)) {
    result += candidate.slice(at, start) + (missing.get(key) ?? (mayAffectOthers(".rs", text) ? "" : text));
    missing.delete(key);
    at = end;
  }
  return [result + candidate.slice(at), ...[...missing.values()].map((text) => `${text}\n`)].join("\n");
}
