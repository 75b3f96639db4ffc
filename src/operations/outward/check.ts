import { closeSync, constants, existsSync, lstatSync, openSync, readlinkSync, readSync, realpathSync } from "node:fs";
import { relative, resolve } from "node:path";
import { badInput, codeOf, refusal } from "../../kernel/errors.ts";
import { SIZE } from "../../kernel/limits.ts";
import { isWithin } from "../../kernel/paths.ts";
import { count, quoted } from "../../kernel/text.ts";
import { entryAt, isFolder } from "../../providers/files.ts";
import { checkoutAround } from "../../providers/git/checkout.ts";
import { quicklyMasked } from "../../providers/masking.ts";
import { filesUnder } from "../../providers/project-files.ts";
import { LeakScan } from "../../verify/leak-scan.ts";
import { lines } from "../../views/layout.ts";
import { type LeakReport, leakLines } from "../../views/leak-text.ts";
import type { Context } from "../context.ts";
import { repeated, text } from "../fields.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { pageSize, paging } from "../paging.ts";

const fields = {
  paths: repeated(
    text("PATH", "Files or folders (default: the project's tracked and unignored files)", SIZE.path),
    100_000,
  ),
  ...paging,
};

/** A link that the owner names is followed, if it leads anywhere. */
function namedPath(cwd: string, typed: string): string {
  const path = resolve(cwd, typed);
  if (entryAt(path)) return existsSync(path) ? realpathSync(path) : path;
  throw badInput(
    "bad_value",
    `${quoted(typed, 200)} does not exist.`,
    "Name a file or folder, or none for the project.",
  );
}

/** Returns why it was not read, if it was not. Of a link, git would keep the target's name, so that is searched. */
function search(scan: LeakScan, path: Buffer, file: string, buffer: Buffer): string | undefined {
  const entry = lstatSync(path);
  if (entry.isDirectory()) return "a tool's folder, or unreadable";
  if (!entry.isFile() && !entry.isSymbolicLink()) return "not a regular file";
  const sink = scan.open(file);
  if (entry.isSymbolicLink()) sink.add(readlinkSync(path, "buffer"));
  else {
    const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      for (let size = 1; size > 0 && !sink.isFull; sink.add(buffer.subarray(0, size)))
        size = readSync(descriptor, buffer);
    } finally {
      closeSync(descriptor);
    }
  }
  sink.end();
  return entry.isSymbolicLink() ? "link, not followed" : undefined;
}

async function searchAll(context: Context, scan: LeakScan, named: readonly string[]): Promise<Set<string>> {
  const root = checkoutAround(context.cwd)?.root ?? context.cwd;
  const [seen, buffer] = [new Set<string>(), Buffer.alloc(65_536)];
  for (const start of named.length > 0 ? named : [root]) {
    for await (const path of isFolder(start) ? filesUnder(Buffer.from(start), context.env) : [Buffer.from(start)]) {
      const file = isWithin(String(path), root) ? relative(root, String(path)) : String(path);
      if (seen.has(path.toString("latin1"))) continue;
      try {
        const reason = scan.isAllowed(file) ? "in leaks.allow_paths" : search(scan, path, file, buffer);
        if (reason) scan.skipped.set(file, reason);
      } catch (error) {
        if (codeOf(error) === undefined) throw error;
        // Git still lists a file that was deleted.
        if (codeOf(error) === "ENOENT") continue;
        scan.skipped.set(file, "unreadable");
      }
      seen.add(path.toString("latin1"));
    }
  }
  return seen;
}

export const check = defineOperation({
  summary: "Find credentials, private home paths and your own patterns in files",
  who: "anyone",
  writes: false,
  leavesLeases: true,
  fields,
  positional: ["paths"],
  example: "pawl check src docs/setup.md",
  async run(context: Context, input: Parsed<typeof fields>): Promise<LeakReport> {
    const named = (input.paths ?? []).map((typed) => namedPath(context.cwd, typed));
    const scan = await LeakScan.start(context);
    const seen = await searchAll(context, scan, named);
    const leaks = [
      ...new Map(scan.found.map(({ file, line, rule }) => [`${file}:${line}:${rule}`, { file, line, rule }])),
    ];
    const report = quicklyMasked(
      {
        findings: leaks.slice(0, pageSize(input)).map(([, leak]) => leak),
        total: leaks.length,
        files: seen.size - scan.skipped.size,
        skipped: Array.from(scan.skipped, ([file, reason]) => ({ file, reason })),
      },
      context.env,
    );
    if (report.total === 0) return report;
    const hint =
      "Take each out, and replace a credential that was shared. To allow a harmless one: pawl config set leaks.allow_paths GLOB";
    throw refusal("leaks_found", `Found ${count(report.total, "leak")}.`, hint, report);
  },
  text: (report: LeakReport): string => lines(`✓ No leaks in ${count(report.files, "file")}.`, leakLines(report)),
});
