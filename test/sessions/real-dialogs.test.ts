import { expect } from "vitest";
import { testWith } from "../hosts/real-host.ts";
import { eventually } from "../support/sandbox.ts";
import { chat, pawlTool } from "./chat.ts";

/** What the person waits to see, and the key that they then press. */
const KEYS = {
  claude: [
    [/❯ Your answer/, "Right"],
    [/❯ ◯ Decide later/, "Down"],
    [/❯ ◯ approve/, "Space"],
    [/▸ approve: Run it/, "Down"],
    [/❯ Accept/, "Enter"],
  ],
  codex: [
    [/› 1. Decide later/, "Down"],
    [/› 2. approve/, "Enter"],
  ],
};

for (const [cli, keys] of Object.entries(KEYS))
  testWith(cli)(`the owner raises a limit in the real ${cli} dialog, and the model only hears of it`, async () => {
    const { box, model, open, shows, press } = await chat(cli);
    await box.ok("goal", "add", "Mend it", "--id", "g");
    await open(pawlTool(cli, "inbox", { request: "quota set --max-turns 200" }));
    await shows(/│ pawl quota set --max-turns 200/);
    expect((await box.ok("quota", "status")).quota.max_turns).toBe(100);
    for (const [sight, key] of keys) {
      await shows(sight);
      press(key);
    }
    await eventually("the model to hear", () => JSON.stringify(model.requests).includes("The owner answered"));
    const { events } = await box.ok("history", "--events");
    expect(events.find(({ event }) => event === "quota.set").by).toMatchObject({ role: "owner", surface: "dialog" });
    expect((await box.ok("quota", "status")).quota.max_turns).toBe(200);
  });
