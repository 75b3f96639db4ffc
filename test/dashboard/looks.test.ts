import { expect } from "vitest";
import { PLAN, WORKS, withFile } from "../contract/candidates.ts";
import { press, shows, test, visit } from "./browser.ts";
import { serving } from "./rig.ts";

test("each criterion says how its proof stands and who judged it, and only a check that passed is green", async () => {
  const owners = { id: "C3", text: "notes.md can be read aloud in under 1 minute", verify: "owner" };
  const { box } = await withFile({
    ...PLAN,
    acceptance_criteria: [...PLAN.acceptance_criteria, owners],
    plan_steps: [PLAN.plan_steps[0], { ...PLAN.plan_steps[1], covers: ["C2", "C3"] }],
  });
  const page = await visit((await serving(box)).url.replace("/#", "/goals/g#"));
  const badges = async (expected) => {
    for (const [words, tone] of Object.entries(expected)) await shows(page.locator(`.badge.${tone}`), words);
  };
  await badges({ "No proof · by check": "plain", "No proof · by review": "plain", "No proof · by owner": "plain" });

  const { flags } = box.agent(WORKS);
  await box.text("run", "--turns", "1", ...box.agent("true").flags);
  await badges({ "Failing · by check": "bad" });

  await box.exits(3, "run", ...flags);
  await badges({ "Fresh · by check": "good", "Fresh · by review": "accent", "No proof · by owner": "plain" });
  await page.getByText("Fresh · by review").click();
  await shows(page.getByRole("group", { name: "The reviewer's reasons" }), "It says why.");

  await box.ok("todo", "add", "Say more");
  await box.ok("todo", "add", "Say yet more");
  await box.text("run", "--turns", "1", ...flags);
  await badges({ "Stale · by review": "warn" });
});

test("the language and theme that are chosen outlast a reload", async () => {
  const { box } = await withFile();
  const page = await visit((await serving(box)).url, { colorScheme: "light" });
  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await shows(page, PLAN.goal);
  const light = await paper();
  await press(page, "Light or dark");
  const dark = await paper();
  expect(dark).not.toBe(light);
  await press(page, "中文");
  await shows(page, "收件箱");

  await page.reload();
  await shows(page, "收件箱");
  expect(await paper()).toBe(dark);
  await press(page, "English");
  await press(page, "Light or dark");
  expect(await paper()).toBe(light);
});
