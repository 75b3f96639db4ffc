import { belongsToTests, languageOf } from "../../kernel/protection/names.ts";

/** A line that declares a name for other code to use. */
const DECLARATIONS: Record<string, RegExp> = {
  js: /^(?:export (?:(?:default|declare|abstract|async) )*(?:function\*?|class|const|let|var|type|interface|enum) +|(?:module\.)?exports\.)([\w$]+)/,
  python: /^(?:async def|def|class) ([a-zA-Z]\w*)/,
  go: /^(?:func(?: \([^)]*\))?|type|var|const) ([A-Z]\w*)/,
  rust: /^\s*pub (?:(?:async|unsafe|const) )*(?:fn|struct|enum|trait|type|mod|const|static) (\w+)/,
  java: /^\s*public (?:[\w<>[\],.?]+ )*?(?:(?:class|interface|enum|record) (\w+)|(\w+)\()/,
};

/** The exported names that a change takes away or renames. One that only moves to another file is not among them. */
export function removedNames(patches: ReadonlyMap<string, string>): string[] {
  const names = { "-": new Set<string>(), "+": new Set<string>() };
  for (const [file, patch] of patches) {
    const declares = belongsToTests(file) ? undefined : DECLARATIONS[languageOf(file) ?? ""];
    for (const row of declares ? patch.split("\n") : []) {
      const [sign, code] = [row[0], row.slice(1, 300)];
      if (sign !== "-" && sign !== "+") continue;
      const isList = sign === "+" && /^(export\s*\{|module\.exports\s*=)/.test(code);
      const found = isList ? code.match(/[\w$]+/g) : declares?.exec(code)?.slice(1);
      for (const name of found?.filter(Boolean) ?? []) names[sign].add(name);
    }
  }
  return [...names["-"]].filter((name) => !names["+"].has(name));
}
