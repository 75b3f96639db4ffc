import { belongsToTests, languageOf } from "../../kernel/protection/names.ts";

/** A line that declares a name for other code to use. */
const DECLARATIONS: Record<string, RegExp> = {
  js: /^(?:export (?:(?:default|declare|abstract|async) )*(?:function\*?|class|const|let|var|type|interface|enum) +|(?:module\.)?exports\.)([\w$]+)/,
  python: /^(?:async def|def|class) ([a-zA-Z]\w*)/,
  go: /^(?:func(?: \([^)]*\))?|type|var|const) ([A-Z]\w*)/,
  rust: /^\s*pub (?:(?:async|unsafe|const) )*(?:fn|struct|enum|trait|type|mod|const|static) (\w+)/,
  java: /^\s*public (?:[\w<>[\],.?]+ )*?(?:(?:class|interface|enum|record) (\w+)|(\w+)\()/,
};

const LIST_STARTS = /^(?:export\s*(?:type\s*)?|module\.exports\s*=\s*)\{/gm;
const LISTED = /^\s*(?:(?:type|async) )?(?:[\w$]+ as )?([\w$]+)\s*(?:[:(]|$)/;

/** The entries of each list of exports, without comments and without what is nested in them. */
function entriesIn(source: string): string[] {
  const code = source.replace(/\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|(?<!\\)(["'`])(?:\\.|(?!\1)[^\\\n])*\1/g, "");
  let at = 0;
  return Array.from(code.matchAll(LIST_STARTS), ({ index, 0: start }) => {
    // One that starts inside a list that is still open has been read with it.
    if (index < at) return [];
    let [depth, outer] = [1, ""];
    for (at = index + start.length; at < code.length && depth > 0; at++) {
      const character = code.charAt(at);
      if (")]}".includes(character)) depth -= 1;
      else if (depth === 1) outer += character;
      if ("([{".includes(character)) depth += 1;
    }
    return outer.split(",");
  }).flat();
}

function namesIn(texts: ReadonlyMap<string, string>): Set<string> {
  const names = [...texts].flatMap(([file, text]) => {
    const language = languageOf(file) ?? "";
    const declares = DECLARATIONS[language];
    if (!declares || belongsToTests(file)) return [];
    return [
      ...text.split("\n").map((row) => declares.exec(row.slice(0, 300))),
      ...(language === "js" ? entriesIn(text) : []).map((entry) => LISTED.exec(entry)),
    ].flatMap((match) => match?.slice(1).filter(Boolean) ?? []);
  });
  return new Set(names);
}

/** The exported names that some files had and no longer have. One that only moves among them is not counted. */
export function removedNames(before: ReadonlyMap<string, string>, after: ReadonlyMap<string, string>): string[] {
  const kept = namesIn(after);
  return [...namesIn(before)].filter((name) => !kept.has(name));
}
