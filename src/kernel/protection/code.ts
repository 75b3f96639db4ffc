import { anyOf, type Language, languageOf } from "./names.ts";
import { UNREAD } from "./tree.ts";

// Every closing mark is optional, so that one which is missing costs one pass and not one for each opening.
const QUOTED = /"(?:[^"\\\n]|\\[\s\S])*"?|'(?:[^'\\\n]|\\[\s\S])*'?/;
const SLASH_COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|(?![\s\S]))/;
const TRIPLE_QUOTED = /"""[\s\S]*?(?:"""|(?![\s\S]))|'''[\s\S]*?(?:'''|(?![\s\S]))/;
const JS_REGEX = /(?<=[(,=:] ?)\/(?:[^/\\\n]|\\.)+\/?/;
const RUST_QUOTED = /\bb?r(#*)"[\s\S]*?(?:"\1|(?![\s\S]))|"(?:[^"\\]|\\[\s\S])*"?|'(?:[^'\\\n]|\\.)'/;

const NOT_CODE: Record<Language, RegExp> = {
  js: anyOf(SLASH_COMMENT, JS_REGEX, QUOTED, /`(?:[^`\\]|\\[\s\S])*`?/),
  python: anyOf(/#.*/, TRIPLE_QUOTED, QUOTED),
  go: anyOf(/(?!\/\/(?:go:build| \+build) )\/\/.*|\/\*[\s\S]*?(?:\*\/|(?![\s\S]))/, QUOTED, /`[^`]*`?/),
  rust: anyOf(RUST_QUOTED, SLASH_COMMENT),
  java: anyOf(SLASH_COMMENT, TRIPLE_QUOTED, QUOTED),
  other: anyOf(/#.*/, SLASH_COMMENT, QUOTED),
};

const everywhere = (pattern: RegExp): RegExp => new RegExp(pattern, "gm");

/** The text with its strings and comments blanked. All else stays at its offset. */
export function codeIn(text: string, language: Language): string {
  return text.replace(everywhere(NOT_CODE[language]), (found) => " ".repeat(found.length));
}

/** A runner's function and its modifiers, as in `test.concurrent.`. */
const JS_CALL = String.raw`(?<![\w.$])(?:test|it|describe|suite|context|specify|t|tap|tape)(?:\s{0,40}\.\w+){0,2}\s{0,40}\.`;

/** An option counts where it follows a test's title, as `{ skip: 10 }` in a query does not. */
const jsOption = (names: string): string =>
  String.raw`\b(?:test|it|describe|suite)\((?:[^(){};]{0,300},)?\s{0,40}\{[^{}]{0,200}\b(?:${names})\s{0,9}(?::(?!\s{0,9}false\b)|[,}])`;

const MARKERS: Record<"skip" | "focus", Partial<Record<Language, RegExp>>> = {
  skip: {
    js: anyOf(
      new RegExp(String.raw`${JS_CALL}(?:skip|skipIf|runIf|todo|fixme|fails|failing)\b|${jsOption("skip|todo")}`),
      /(?<![\w.$])(?:test|it|describe)\[ {6}\]\(/,
      /(?<![\w.$])(?:x(?:it|test|describe|context|specify)[(.]|(?:this|ctx)\.skip\(\s{0,200}\)|pending\(\s{0,200}\);?$)/,
    ),
    python: anyOf(
      /\b(?:mark|pytest|unittest)\.(?:skip|xfail|importorskip|expectedFailure)|@(?:skip|xfail|expectedFailure)/,
      /\.skipTest\(|\braise [\w.]{0,20}SkipTest\b|\b__test__ ?= ?False|\b__unittest_skip__/,
    ),
    go: /\b(?:t|b|f|tb|T\(\))\.Skip(?:f|Now)?\(|^\/\/(?:go:build| \+build) |\b[XP](?:It|Describe|Context)\(/,
    rust: /#\[(?:cfg_attr\([^\]]{0,200})?ignore\b|#!\[cfg\(not\(test\)\)\]|#!?\[cfg\((?:any\(\)|false)\)\]/,
    java: /@(?:[a-z.]{0,60})(?:Disabled|Ignore\b|Enabled(?:If|On|For))|\bassume(?:True|False|That)\(|@Test\([^)]{0,200}enabled ?= ?false/,
    other: /^[ \t]{0,40}(?:skip|xit|xdescribe)\b(?! ?=)|\b(?:GTEST_SKIP|markTestSkipped)\(/,
  },
  focus: {
    js: new RegExp(String.raw`${JS_CALL}only\b|${jsOption("only")}|(?<![\w.$])(?:fdescribe\(|fit\(\s{3,300},)`),
    python: /\bmark\.only\b/,
    go: /\bF(?:It|Describe|Context)\(/,
  },
};

/** From a test's head to a skip that depends on a condition. The group that matches is the test's name. */
const CONDITIONAL_SKIP = anyOf(
  /\b(?:test|it)\(\s{0,40}(["'`].{0,300}?["'`]),\s{0,40}\{[^{}]{0,200}\bskip: (?!true|["'`\d])/,
  /\b(?:test|it)\.skipIf\((?!true).{0,200}?\)\(\s{0,40}(["'`].{0,300}?["'`])/,
  /@[\w.]{0,20}skip(?:if|If|Unless)\((?!True|False|\d)[\s\S]{0,500}?\b(def \w+\()/,
  /^(func Test\w+\().{0,99}\n\tif .{0,200}\n\t\tt\.Skip/,
);

/** A new test that needs some platform or feature says so with a skip, which hides no test that there was. */
function withoutNewConditions(old: string, text: string): string {
  return text.replace(everywhere(CONDITIONAL_SKIP), (found, ...groups: (string | undefined)[]) =>
    old.includes(groups.find(Boolean) ?? "") ? found : found.replace(/skip/gi, "when"),
  );
}

/** The kind of marker that a file has more of than it had. Moving or rewording a marked test adds none. */
export function addedMarker(path: string, old: string | null, text: string): "skip" | "focus" | undefined {
  const language = languageOf(path);
  if (!language || old === UNREAD) return undefined;
  const [before, after] = [codeIn(old ?? "", language), codeIn(withoutNewConditions(old ?? "", text), language)];
  // A skip in a new file hides nothing, whereas a focus there can silence every other file.
  return (old === null ? (["focus"] as const) : (["focus", "skip"] as const)).find((kind) => {
    const marker = MARKERS[kind][language];
    const countIn = (code: string): number => (marker && code.match(everywhere(marker))?.length) ?? 0;
    return countIn(after) > countIn(before);
  });
}

const REACHES_OUT: Record<Language, RegExp> = {
  js: anyOf(
    /\bprocess\s{0,9}(?:\[|\.(?:exit|reallyExit|abort|kill|on|once|removeAllListeners)\b|\.exitCode)|\brequire\.cache\b/,
    /\bObject\.(?:defineProperty|assign)\(|\b(?:stub|spyOn|mock\.method|mock\.module)\(|^(?:before|after)(?:Each|All)?\(/,
    /\brequire\([^)]{0,200}\)[\w.]{1,99} ?=(?!=)|\.prototype\.\w+ ?=(?!=)/,
  ),
  python: anyOf(
    /\b(?:_?exit|quit|kill|abort|start|exec)\(|\b(?:SystemExit|atexit|sys\.modules|builtins|load_tests|pytest_plugins)\b/,
    /(?<!\.)\bsetattr\(|\b__(?:import|dict|code)__\b|\bautouse ?= ?True/,
  ),
  // The files of a package are compiled together, so whatever one declares the others can use in place of real code.
  go: /\b(?:os|syscall)\.Exit\(|^func (?:TestMain\(|(?!Test|Benchmark|Example|Fuzz))|^(?:var|const|type)\b/m,
  rust: /\bexit\(/,
  java: /\.(?:exit|halt|setAccessible|setProperty)\(/,
  other: /\bexit\b/,
};

/** Whether it assigns to, or deletes, a member of something that it imported, or of a global. */
function patchesImport(code: string): boolean {
  const imports = code.split("\n").filter((line) => /\b(import|require)\b/.test(line));
  const shared = new Set(["global", "globalThis", ...(imports.join(" ").match(/[\w$]+/g) ?? [])]);
  const assignments = code.matchAll(/(?<![\w.$])([\w$]+)(?:\.[\w.$]{1,99}|\[[^\]]{0,99}\]) {0,9}=(?![=>])/g);
  const deletions = code.matchAll(/\b(?:del |delete |delattr\()([\w$]+)/g);
  return [...assignments, ...deletions].some(
    ([, owner = ""]) => shared.has(owner) && owner !== "module" && owner !== "exports",
  );
}

/** Whether a new test could change how other tests end. A wrong yes costs one more run, so the net is wide. */
export function mayAffectOthers(path: string, text: string): boolean {
  const language = languageOf(path);
  if (!language) return false;
  const code = codeIn(text, language);
  const canPatch = language === "js" || language === "python";
  return text === UNREAD || REACHES_OUT[language].test(code) || (canPatch && patchesImport(code));
}

const WRITES = anyOf(
  /\b(?:write|append|copy)File|\b(?:rename|unlink|rm|cp|truncate|symlink|exec|execFile|spawn)(?:Sync)?\(|createWriteStream/,
  /\.write(?:_text|_bytes|lines|String)?\(|\b(?:shutil|subprocess)\.|\bos\.(?:remove|replace|system|WriteFile|Create)\b|\bfs::\w/,
);
const SHELL_WRITES = /(?<![\d&])>(?! ?(?:&|\/dev\/))|\b(?:cp|mv|rm|ln|tee|patch)\s|\bsed -\w*i/;

/** The file names that a new test spells out, apart from its imports, if it writes files or starts programs at all. */
export function mayWriteTo(path: string, text: string): Set<string> {
  const language = languageOf(path);
  const writes = language && (language === "other" ? SHELL_WRITES : WRITES).test(codeIn(text, language));
  const own = writes ? text.replace(/\b(?:require|import|from)\s?\(?\s?["'][^"'\n]{0,200}["']/g, "") : "";
  return new Set(own.split(/[^\w.-]+/));
}
