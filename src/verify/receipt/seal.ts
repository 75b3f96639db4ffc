import { createHash } from "node:crypto";
import { MASK } from "../../kernel/leaks/secrets.ts";
import type { Receipt } from "../../kernel/receipt.ts";
import { footer, receiptBody } from "../../views/receipt-markdown.ts";

/** The checksum shows an edit or a bad copy. It is no signature: only running the checks again shows the truth. */
export interface SealedReceipt extends Receipt {
  checksum: string;
}

/** The order of keys does not count, since tools that store JSON change it. */
export function checksumOf(value: unknown): string {
  const sorted = (_key: string, each: unknown): unknown =>
    each === null || typeof each !== "object" || Array.isArray(each)
      ? each
      : Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1)));
  return createHash("sha256").update(JSON.stringify(value, sorted)).digest("hex").slice(0, 16);
}

/** What is left of Markdown after any copy: no line ends, indents or blank lines. */
export function rowsOf(markdown: string): string[] {
  return markdown.split(/[\r\n]+/).flatMap((row) => row.trim() || []);
}

export function sealedMarkdown(body: string, version: number): string {
  return `${body}\n\n${footer(version, checksumOf(rowsOf(body)))}\n`;
}

/** Words that are joined on one line can make a secret. It is masked now, since a mask in print would break the seal. */
export function sealed(receipt: Receipt, mask: (body: string) => string): { receipt: SealedReceipt; markdown: string } {
  const body = mask(receiptBody(receipt)).replace(/`[^`]+`|\[masked\]/g, (part) => (part === MASK ? "(masked)" : part));
  return {
    receipt: { ...receipt, checksum: checksumOf(receipt) },
    markdown: sealedMarkdown(body, receipt.version),
  };
}
