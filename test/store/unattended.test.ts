import { describe, expect } from "vitest";
import { kindsOf, say } from "../support/sandbox.ts";
import { ENGINES, withGoal } from "./engines.ts";

describe.each(ENGINES)("on $name", (engine) => {
  engine.test("two parallel runners poll, share the todos under a token cap, and honour the focus", async () => {
    const { box, pawl } = await withGoal(engine);
    await pawl.quotaSet({ max_tokens: 1_000_000 });
    const ids = [];
    for (const title of "abcd") ids.push((await pawl.todoAdd({ title })).todo.id);
    await pawl.monitorAdd({ title: "Ready", command: "true", every: "1s", until: "success", blocks: [ids[0]] });
    await pawl.steer({ text: "Gently" });
    await pawl.goalAdd({ objective: "Later", id: "later" });
    await pawl.goalFocus({ id: "g" });

    const usage = { input_tokens: 10, output_tokens: 5 };
    const { flags } = box.agent(
      `grep -q Gently "$PAWL_BRIEF" && echo > $PAWL_TURN; ${say({ outcome: "done", usage })}`,
    );
    await Promise.all([1, 2].map(() => box.text("run", "--parallel", "2", ...flags)));
    const history = await pawl.history({ goal: "g" });
    expect(kindsOf(history)).toEqual(Array(history.total).fill("validated_completion"));
    expect((await pawl.todoList({ goal: "g", status: "open" })).total).toBe(0);
    expect(box.git("rev-list", "--count", "main..pawl/g")).toBe(String(history.total));
    expect((await pawl.quotaStatus({ goal: "g" })).quota.tokens).toBe(15 * history.total);
    expect((await pawl.history({ goal: "later" })).total).toBe(0);
  });
});
