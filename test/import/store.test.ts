import { describe, expect } from "vitest";
import { codeOf } from "../library/open.ts";
import { dump, ENGINES } from "../store/engines.ts";
import { issue, jsonl, rig } from "./rig.ts";
import { loopx } from "./samples.ts";

describe.each(ENGINES)("$name", (engine) => {
  engine.test("a dry run, a bad second goal and a failed write all leave the store as it was", async () => {
    const { pawl, box, save } = await rig(loopx(), await engine.sandbox());
    const before = await dump(engine, box);
    const preview = await pawl.import({ path: ".", dry_run: true });
    const task = (id, after) => ({ id, title: "T", dependencies: after });
    const tags = { good: { tasks: [task(1, [])] }, bad: { tasks: [task(1, [2]), task(2, [1])] } };
    expect(await codeOf(save("a.json", JSON.stringify(tags)))).toBe("dependency_cycle");
    await engine.sql(box, engine.refuseInserts("entries"));
    expect(await codeOf(pawl.import({ path: "." }))).toBe("store_failed");
    await engine.sql(box, engine.allowInserts("entries"));
    expect(await dump(engine, box)).toEqual(before);
    expect(await pawl.import({ path: "." })).toEqual({ ...preview, dry_run: false });
  });

  engine.test("two imports at once add a long chain once, and it is worked through from its far end", async () => {
    const chain = Array.from({ length: 1_200 }, (_, n) => issue(`${n}`, {}, n < 1_199 ? { [n + 1]: "blocks" } : {}));
    const { pawl, box, byTitle } = await rig({ "a.jsonl": jsonl(...chain) }, await engine.sandbox());
    const answers = await Promise.all([box.ok("import", "a.jsonl"), box.ok("import", "a.jsonl")]);
    expect(answers.map(({ goals }) => goals[0].added.todos).sort()).toEqual([0, 1_200]);
    const { 0: last, 1199: first } = await byTitle();
    expect(await codeOf(pawl.todoEdit({ todo: first.id, after: [last.id] }))).toBe("dependency_cycle");
    expect((await pawl.todoClaim({ agent: "me" })).todo.id).toBe(first.id);
    await pawl.todoComplete({ todo: first.id, agent: "me", evidence: "Did it" });
    expect((await pawl.quotaShouldRun()).todo.title).toBe("1198");
  });
});
