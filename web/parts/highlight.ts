import type { RootContent } from "hast";
import bash from "highlight.js/lib/languages/bash";
import c from "highlight.js/lib/languages/c";
import cpp from "highlight.js/lib/languages/cpp";
import csharp from "highlight.js/lib/languages/csharp";
import css from "highlight.js/lib/languages/css";
import go from "highlight.js/lib/languages/go";
import ini from "highlight.js/lib/languages/ini";
import java from "highlight.js/lib/languages/java";
import javascript from "highlight.js/lib/languages/javascript";
import json from "highlight.js/lib/languages/json";
import kotlin from "highlight.js/lib/languages/kotlin";
import makefile from "highlight.js/lib/languages/makefile";
import markdown from "highlight.js/lib/languages/markdown";
import php from "highlight.js/lib/languages/php";
import python from "highlight.js/lib/languages/python";
import ruby from "highlight.js/lib/languages/ruby";
import rust from "highlight.js/lib/languages/rust";
import sql from "highlight.js/lib/languages/sql";
import swift from "highlight.js/lib/languages/swift";
import typescript from "highlight.js/lib/languages/typescript";
import xml from "highlight.js/lib/languages/xml";
import yaml from "highlight.js/lib/languages/yaml";
import { createLowlight } from "lowlight";

/** Each knows the endings of its files as other names for itself. */
const lowlight = createLowlight({
  bash,
  c,
  cpp,
  csharp,
  css,
  go,
  ini,
  java,
  javascript,
  json,
  kotlin,
  makefile,
  markdown,
  php,
  python,
  ruby,
  rust,
  sql,
  swift,
  typescript,
  xml,
  yaml,
});

/** Some grammars take time that grows with the square of a line. */
const LONGEST_LINE = 400;

export interface Token {
  text: string;
  /** Its classes. */
  kind: string;
}

function tokensOf(node: RootContent, kind: string): Token[] {
  if (node.type === "text") return [{ text: node.value, kind }];
  if (node.type !== "element") return [];
  return node.children.flatMap((child) => tokensOf(child, [node.properties.className].flat().join(" ")));
}

/** The lines as tokens, which stay text. They are read together, since a comment or a string may take several. */
export function highlighted(path: string, lines: readonly string[]): Token[][] {
  const language = path.toLowerCase().split(/[./]/).at(-1) ?? "";
  const isKnown = /^[a-z+]+$/.test(language) && lowlight.registered(language);
  if (!isKnown || lines.some(({ length }) => length > LONGEST_LINE)) return lines.map((text) => [{ text, kind: "" }]);
  const rows: Token[][] = [[]];
  for (const { text, kind } of lowlight
    .highlight(language, lines.join("\n"))
    .children.flatMap((node) => tokensOf(node, ""))) {
    for (const [i, part] of text.split("\n").entries()) {
      if (i > 0) rows.push([]);
      rows.at(-1)?.push({ text: part, kind });
    }
  }
  return rows;
}
