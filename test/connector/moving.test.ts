import { expect } from "vitest";
import { answer } from "../capability/rig.ts";
import { serve } from "../capability/service.ts";
import { POSTGRES } from "../store/engines.ts";
import { Sandbox } from "../support/sandbox.ts";

POSTGRES.test(
  "a connector moves from PostgreSQL to SQLite with its ledger, and a write that both stores hold is sent once",
  async () => {
    const posts: string[] = [];
    const { url, seen } = await serve(({ method, body }, response) => {
      if (method === "POST") posts.push(JSON.parse(body).text);
      response.end(JSON.stringify({ signups: 3 + 10 * posts.length, posts }));
    });
    const [here, there] = [await POSTGRES.sandbox(), new Sandbox()];
    const terms = ["--metric", "signups", "--target", "10", "--cap", "5", "--price", "0.1", "--kill", "flat for 2d"];
    await here.exits(3, "connector", "start", "forum", "--read", url, "--write", url, ...terms);
    await here.ok("connector", "write", "Grüße, 你好");
    await answer(here, "effect", "approve");
    const file = there.write("../forum.jsonl", (await here.text("export")).stdout);
    await here.exits(3, "run");
    const { ledger } = await here.ok("connector", "show");
    expect(ledger).toMatchObject([{ kind: "write", outcome: "done", calls: 3 }, { value: 3 }]);

    await there.ok("import", file);
    await there.exits(3, "run");
    expect(seen).toHaveLength(4);
    expect((await answer(there, "import", "approve")).must_know).toContain(url);
    there.skipMinutes(61);
    expect(await there.ok("run")).toMatchObject({ stop: "done" });
    const moved = await there.ok("connector", "show");
    expect(moved).toMatchObject({ stopped: { by: "target" }, value: 13, total: 3 });
    expect([moved.ledger.at(-1), posts]).toEqual([ledger.at(-1), ["Grüße, 你好"]]);
  },
);
