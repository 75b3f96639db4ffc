import { join } from "node:path";
import { costOf, figuresOf, TODOS } from "./backlog.ts";
import type { Figure, Rig } from "./rig.ts";

/** A long backlog goes out of one store, into an empty one, and out again. */
export async function exporting(rig: Rig): Promise<Figure[]> {
  const todos = Array.from(
    { length: TODOS },
    (_, n) => `- [ ] Port module ${n} 日志\n  Keep the levels, and add a test.`,
  );
  rig.commit({ "TODO.md": todos.join("\n") });
  costOf(rig, "first", "log", "import", "TODO.md");
  const figures = [
    ...figuresOf("export, 100,000 todos", costOf(rig, "first", "first.jsonl", "export")),
    ...figuresOf("import of that export", costOf(rig, "second", "log", "import", join(rig.root, "first.jsonl"))),
    ...figuresOf("export of that import", costOf(rig, "second", "second.jsonl", "export")),
  ];
  rig.shell("cmp first.jsonl second.jsonl", rig.root);
  return figures;
}
