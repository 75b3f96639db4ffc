import { decodeHTMLStrict } from "entities/decode";
import { stringsIn } from "../../kernel/capability/call.ts";
import { oneLine } from "../../kernel/text.ts";

const BLOCK = /^(p|div|br|hr|li|h[1-6]|tr|t[dh]|d[dt]|pre|blockquote|title|section|article|header|footer|nav)$/i;

/** A quoted attribute may hold a `>`. Where the quotes do not pair, the first one ends the tag. */
const TAG = /<[/!?]?([a-z][\w:-]*)(?:[\s/](?:(?:[^<>"']|"[^"<]*"|'[^'<]*')*|[^<>]*))?>/gi;

export function isHtml(text: string): boolean {
  return /^\s*(<\?xml[^>]*>\s*)?(<!--[^>]*>\s*)?<(!doctype html|html|head|body)\b/i.test(text);
}

/** What a reader sees of a page, a block to a line. */
export function pageText(html: string): string {
  const bare = html
    .replace(/<!--.*?(?:-->|$)|<(script|style)\b.*?(?:<\/\1\s*>|$)/gis, "")
    .replace(/<!\[CDATA\[|\]\]>/g, "")
    .replace(TAG, (_, tag: string) => (BLOCK.test(tag) ? "\n" : ""));
  return decodeHTMLStrict(bare).replaceAll("\u00ad", "").split("\n").map(oneLine).filter(Boolean).join("\n");
}

/** What no renderer changes: the letters and the figures. */
function essence(text: string): string {
  return (text.normalize("NFKC").match(/[\p{L}\p{M}\p{N}\p{Sc}%]+|(?<=\d)[.,](?=\d)/gu) ?? []).join("");
}

/** Markdown without the words that a page makes into markup. */
function asRendered(markdown: string): string {
  const shown = markdown
    .replace(/^---\n.*?\n---\n/s, "")
    .replace(/^ *(```|~~~).*|^ *\[(?!\^)[^\]\n]+\]: .*|^[ >]*(\d+[.)]|[-*+] \[[ x]\]) /gm, "")
    .replace(/!\[[^[\]]*\]\([^()]*\)|(?<=\])(\((?:[^()]|\([^()]*\))*\)|\[[^[\]]*\])/g, "");
  // A tag in code is shown, and any other is markup.
  const parts = shown.split(/(`[^`\n]+`|<https?:[^<>]+>)/);
  return parts.map((part, i) => (i % 2 === 1 ? part : pageText(part))).join("");
}

/** Whether all of a text is in what was read back: as it is, inside JSON, or in a page or a feed that was made from it. */
export function holdsText(output: string, text: string): boolean {
  const places = [output, ...stringsIn(output)];
  if (places.some((place) => oneLine(place).includes(oneLine(text)))) return true;
  const wanted = [text, asRendered(text)].map(essence).filter(Boolean);
  return places.some((place) => {
    const page = pageText(place);
    // A feed escapes its markup.
    return [page, pageText(page)].map(essence).some((seen) => wanted.some((each) => seen.includes(each)));
  });
}
