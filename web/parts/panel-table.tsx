import type { VNode } from "preact";
import { useContext, useState } from "preact/hooks";
import type { Cell } from "../../src/kernel/capability/panel.ts";
import { SIZE } from "../../src/kernel/limits.ts";
import type { BoundedPanel } from "../../src/operations/pages/panel-bounds.ts";
import { cellText } from "../../src/views/panels-text.ts";
import { moment } from "../lib/format.ts";
import { IsReport, Pager, Scroller } from "./basics.tsx";

export type Of<Kind> = Extract<BoundedPanel, { kind: Kind }>;

/** A column of text that is no longer than this stays on one line. */
const SHORT = 28;

/** A cell that is a time and nothing else is on the reader's clock. Any other text stays as it was written. */
export function cellWords(cell: Cell): string {
  const text = cellText(cell);
  return /^[\d-]{10}T[\d:.]{8,12}Z$/.test(text) && !Number.isNaN(Date.parse(text)) ? moment(text) : text;
}

function classOf(cells: readonly (Cell | undefined)[]): string {
  const texts = cells.filter((cell) => typeof cell === "string");
  if (texts.length === 0 && cells.some((cell) => cell !== null)) return "";
  return texts.some((text) => text.length > SHORT || text.includes("\n")) ? "text wraps" : "text";
}

export function Table({ title, columns, rows }: Pick<Of<"table">, "title" | "columns" | "rows">): VNode {
  const [isReport, [wanted, turn]] = [useContext(IsReport), useState(1)];
  const size = isReport ? SIZE.list : SIZE.page;
  const page = Math.min(wanted, Math.ceil(rows.length / size));
  const shown = rows.slice((page - 1) * size, page * size);
  const classes = columns.map((_, i) => classOf(rows.map((row) => row[i])));
  return (
    <>
      <Scroller label={title} class="panel">
        <table class="cells">
          <thead>
            <tr>
              {columns.map((name, i) => (
                <th scope="col" class={classes[i]}>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row) => (
              <tr>
                {row.map((cell, i) => (
                  <td class={`${classes[i]} ${cell === null ? "muted" : ""}`}>{cellWords(cell)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      <Pager of={{ rows: shown, total: rows.length, page, size }} turn={isReport ? undefined : turn} />
    </>
  );
}
