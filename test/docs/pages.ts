import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { REPO } from "../support/sandbox.ts";

const inFolder = (folder) =>
  readdirSync(join(REPO, folder)).flatMap((it) => (it.endsWith(".md") ? join(folder, it) : []));

export const PAGES = [".", "docs", "examples"].flatMap(inFolder);

const FENCE = /^```(\w*)\n(.*?)^```$/gms;

export const read = (page) => readFileSync(join(REPO, page), "utf8");

/** The text of a page's code blocks in these languages. */
export function blocksOf(page, ...languages) {
  return Array.from(read(page).matchAll(FENCE)).flatMap(([, language, text]) =>
    languages.includes(language) ? text : [],
  );
}

export const proseOf = (page) => read(page).replace(FENCE, "");

/** Inline code, as it is shown. */
export function spansOf(page) {
  return Array.from(proseOf(page).matchAll(/(`+)(.+?)\1/gs), ([, , code]) =>
    code.replaceAll("\\|", "|").replace(/\s*\n\s*/g, " "),
  );
}

/** A shell block's lines, with those that a backslash continues joined. */
export const linesOf = (block) =>
  block
    .replace(/\\\n\s*/g, "")
    .split("\n")
    .filter(Boolean);
