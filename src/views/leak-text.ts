import type { Leak } from "../kernel/leaks/leak.ts";
import { count, some } from "../kernel/text.ts";
import { columns, type Lines, moreRows } from "./layout.ts";
import { line } from "./plain.ts";

export interface LeakReport {
  findings: Leak[];
  total: number;
  /** How many files were searched in full. */
  files: number;
  skipped: { file: string; reason: string }[];
}

export function leakLines({ findings, total, skipped }: LeakReport): Lines {
  const reasons = [...new Set(skipped.map(({ reason }) => reason))].map((reason) => {
    const files = skipped.filter((skip) => skip.reason === reason).map(({ file }) => line(file));
    return `  Skipped ${count(files.length, "path")} (${reason}): ${some(files, 3)}`;
  });
  const rows = findings.map((leak) => [`${line(leak.file, 500)}:${leak.line}`, leak.rule]);
  return [columns(rows, "  "), moreRows(findings.length, total), reasons];
}
