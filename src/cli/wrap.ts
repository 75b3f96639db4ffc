import stringWidth from "fast-string-width";

/** A quotation, a card's headline, or one of its options or todos. */
const SOMEONES_ROW = /^(?:( *│ )|\? | +(?:\d+\.|·) )/;

/** A terminal that wrapped someone's long row by itself would start the rest at the margin, where it could pose as Pawl's. */
export function wrapped(text: string, width: number): string {
  return text.replace(/^.+$/gm, (row) => {
    const [mark, gutter = "  │ "] = SOMEONES_ROW.exec(row) ?? [];
    if (mark === undefined || stringWidth(row) <= width) return row;
    const room = Math.max(2, width - Math.max(mark.length, gutter.length));
    // Loading it makes an `Intl.Segmenter`, which would add a fifth to every command's time.
    const { wrapAnsi }: typeof import("fast-wrap-ansi") = require("fast-wrap-ansi");
    const parts = wrapAnsi(row.slice(mark.length).replaceAll("\t", "    "), room, { hard: true, trim: false });
    return mark + parts.replaceAll("\n", `\n${gutter}`);
  });
}
