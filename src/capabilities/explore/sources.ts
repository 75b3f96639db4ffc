import { oneLine } from "../../kernel/text.ts";
import type { Files } from "../capability.ts";
import { Places } from "../places.ts";
import type { Citation } from "./answer.ts";
import type { Source } from "./graph.ts";

const LARGEST_BYTES = 2_000_000;

/** Anything shorter is in most files, unless it is a whole line. */
const SHORTEST_QUOTE = 8;

/** The line on which a quote starts. Only white space may differ. */
function finder(text: string): (quote: string) => number | null {
  const rows = text.split("\n").map((row) => oneLine(row).replace(/.$/s, "$& "));
  const flat = rows.join("");
  return (quote) => {
    if (!/[\p{L}\p{N}]/u.test(quote)) return null;
    if (quote.length < SHORTEST_QUOTE) return rows.indexOf(`${quote} `) + 1 || null;
    const at = flat.indexOf(quote);
    let end = 0;
    const reaches = (row: string): boolean => {
      end += row.length;
      return end > at;
    };
    return at < 0 ? null : rows.findIndex(reaches) + 1;
  };
}

/** Reads from git the files that are cited, and gives what holds a citation against them. No address is ever fetched. */
export async function sourceChecker(
  cited: readonly Citation[],
  tree: string,
  project: Pick<Files, "sizes" | "texts">,
): Promise<(citation: Citation) => Source> {
  const named = new Set(cited.flatMap(({ file }) => file ?? []));
  const sizes = named.size > 0 ? await project.sizes(tree) : new Map<string, number>();
  const places = new Places(sizes.keys());
  const paths = new Map([...named].map((file) => [file, places.locate(file)[0]?.path ?? file]));
  const isTooLarge = (path: string): boolean => (sizes.get(path) ?? 0) > LARGEST_BYTES;
  const readable = [...new Set(paths.values())].filter((path) => !isTooLarge(path));
  const finders = new Map(Array.from(await project.texts(tree, readable), ([path, text]) => [path, finder(text)]));
  return ({ file: spelled, url, quote }) => {
    if (spelled === null) return { file: null, url, quote, line: null, check: url ? "unchecked" : "no_source" };
    const file = paths.get(spelled) ?? spelled;
    const line = finders.get(file)?.(quote ?? "") ?? null;
    const check = line !== null ? "checked" : quote !== null && isTooLarge(file) ? "unchecked" : "not_found";
    return { file, url: null, quote, line, check };
  };
}
