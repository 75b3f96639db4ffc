import { belongsToTests, languageOf } from "../../kernel/protection/names.ts";

/** A line that declares a name for other code to use. */
const DECLARATIONS: Record<string, RegExp> = {
  js: /^(?:export (?:(?:default|declare|abstract|async) )*(?:function\*?|class|const|let|var|type|interface|enum) +|(?:module\.)?exports\.)([\w$]+)/,
  python: /^(?:async def|def|class) ([a-zA-Z]\w*)/,
  go: /^(?:func(?: \([^)]*\))?|type|var|const) ([A-Z]\w*)/,
  rust: /^\s*pub (?:(?:async|unsafe|const) )*(?:fn|struct|enum|trait|type|mod|const|static) (\w+)/,
  java: /^\s*public (?:[\w<>[\],.?]+ )*?(?:(?:class|interface|enum|record) (\w+)|(\w+)\()/,
};

const LISTS = /^(?:export\s*(?:type\s*)?|module\.exports\s*=\s*)\{([^{}]*)[{}]/gm;
const LISTED = /^\s*(?:(?:type|async) )?(?:[\w$]+ as )?([\w$]+)\s*(?:[:(]|$)/;

function namesIn(texts: ReadonlyMap<string, string>): Set<string> {
  const names = [...texts].flatMap(([file, text]) => {
    const language = languageOf(file) ?? "";
    const declares = DECLARATIONS[language];
    if (!declares || belongsToTests(file)) return [];
    const lists = language === "js" ? Array.from(text.matchAll(LISTS), ([, list = ""]) => list) : [];
    return [
      ...text.split("\n").map((row) => declares.exec(row.slice(0, 300))),
      ...lists.flatMap((list) => list.split(",")).map((entry) => LISTED.exec(entry)),
    ].flatMap((match) => match?.slice(1).filter(Boolean) ?? []);
  });
  return new Set(names);
}

/** The exported names that some files had and no longer have. One that only moves among them is not counted. */
export function removedNames(before: ReadonlyMap<string, string>, after: ReadonlyMap<string, string>): string[] {
  const kept = namesIn(after);
  return [...namesIn(before)].filter((name) => !kept.has(name));
}
