import { execFileSync } from "node:child_process";
import { closeSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Figure, limited, PAWL, type Rig } from "./rig.ts";

const TODOS = 100_000;
const MOST_SECONDS = 10;
const MOST_MB = 300;

/** A long backlog goes out of one store, into an empty one, and out again. */
export async function exporting(rig: Rig): Promise<Figure[]> {
  const todos = Array.from(
    { length: TODOS },
    (_, n) => `- [ ] Port module ${n} 日志\n  Keep the levels, and add a test.`,
  );
  rig.commit({ "TODO.md": todos.join("\n") });
  const inRoot = (name: string): string => join(rig.root, name);
  const report = `fs.writeFileSync(${JSON.stringify(inRoot("peak"))}, String(process.resourceUsage().maxRSS))`;
  writeFileSync(inRoot("probe.cjs"), `const fs = require("fs"); process.on("exit", () => ${report});`);
  const timed = (name: string, store: string, out: string, ...args: string[]): Figure[] => {
    const [env, stdout, start] = [
      { ...rig.env, PAWL_HOME: inRoot(store) },
      openSync(inRoot(out), "w"),
      performance.now(),
    ];
    execFileSync(process.execPath, ["-r", inRoot("probe.cjs"), PAWL, ...args], {
      cwd: rig.project,
      env,
      stdio: [0, stdout, 2],
    });
    closeSync(stdout);
    return [
      limited(name, (performance.now() - start) / 1_000, MOST_SECONDS, " s", 1),
      limited("  peak", (Number(readFileSync(inRoot("peak"), "utf8")) * 1_024) / 1e6, MOST_MB, " MB"),
    ];
  };
  timed("", "first", "log", "import", "TODO.md");
  const figures = [
    ...timed("export, 100,000 todos", "first", "first.jsonl", "export"),
    ...timed("import of that export", "second", "log", "import", inRoot("first.jsonl")),
    ...timed("export of that import", "second", "second.jsonl", "export"),
  ];
  rig.shell("cmp first.jsonl second.jsonl", rig.root);
  return figures;
}
