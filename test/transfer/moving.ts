import { createHash } from "node:crypto";
import { join } from "node:path";
import { library, SQLITE } from "../store/engines.ts";

/** A project with a store of its own. A clone has all of its source's commits, and any other has none of them. */
export async function place(engine = SQLITE, source?) {
  const box = await engine.sandbox();
  if (source) {
    box.git("fetch", "-q", source.box.project, "main", "+refs/pawl/*:refs/pawl/*");
    box.git("reset", "-q", "--hard", source.box.git("rev-parse", "main"));
  } else box.git("commit", "-q", "--amend", "-m", `start in ${box.root}`);
  const pawl = await library(box);
  return {
    box,
    pawl,
    exported: async (input = {}) => (await pawl.export(input)).text ?? "",
    load: (content, input = {}) => pawl.import({ path: box.write(join(box.root, "export.jsonl"), content), ...input }),
    cards: async () => (await pawl.inbox({ all: true })).cards,
    titles: async (goal = "g") => (await pawl.todoList({ goal, all: true })).todos.map(({ title }) => title).sort(),
    async approve() {
      for (const { id, cause } of await this.cards())
        if (cause === "import") await pawl.inboxAnswer({ gate: id, value: "approve" });
    },
  };
}

export const recordsIn = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** An export with other records and the right sums, as someone who knows the format could write it. */
export function rewritten(text, change) {
  const [header, ...records] = recordsIn(text).slice(0, -1);
  const sha256 = (text) => createHash("sha256").update(text).digest("hex");
  const lines = records.map((record) => {
    change(record);
    return { ...record, sum: sha256(`${record.type} ${JSON.stringify(record.data)}`).slice(0, 8) };
  });
  const end = { type: "end", sha256: sha256(lines.map(({ sum }) => sum).join("")) };
  return [header, ...lines, end].map((line) => JSON.stringify(line)).join("\n");
}
