import fs from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { open } from "../library/open.ts";
import { Sandbox } from "../support/sandbox.ts";
import { PHONE, press, seriousFindings, shows, test, visit } from "./browser.ts";
import { serving } from "./rig.ts";

test("a capability's goal opens on its panels, which follow the store and outlast a broken module", async () => {
  const box = new Sandbox();
  const file = box.write("../gallery.mjs", fs.readFileSync(join(import.meta.dirname, "gallery.mjs"), "utf8"));
  const pawl = await open(box);
  await box.ok("config", "set", "leaks.patterns", "CUSTOMER-\\d+");
  await box.ok("capability", "enable", file);
  await box.exits(3, "capability", "start", "gallery", "--set", `broken=${box.root}/broken`);
  const { url, get } = await serving(box);
  const page = await visit(url.replace("/#", "/goals/gallery#"), { viewport: PHONE, colorScheme: "dark" });
  const section = (name) => page.locator("section", { has: page.getByRole("heading", { name, exact: true }) });
  const tabs = page.getByRole("navigation", { name: "Views of the goal" });

  await shows(page, "1 waiting");
  expect(await tabs.locator("[aria-current=page]").innerText()).toBe("Gallery");
  expect(await tabs.innerText()).not.toContain("Findings");
  expect(await page.locator(".card pre").innerText()).toContain(
    `$ cat >> ../notice\n\nFirst line\n\n  indented\n${"more\n".repeat(20)}Last`,
  );
  expect(await section("Standing").innerText()).toMatch(/0\.931235.*\[masked\].*<img src=x/s);
  const count = (name, css) => section(name).locator(css).count();
  expect([await count("Scores", "svg circle"), await count("One point", "svg circle")]).toEqual([12, 1]);
  expect([await count("Lineage", ".node"), await count("Lineage", "path[marker-end]")]).toEqual([4, 3]);
  expect([await section("Nothing").count(), await count("Runs", "tbody tr")]).toEqual([0, 50]);
  expect(await page.locator("main").innerHTML()).not.toMatch(/NaN|Infinity|\u202e/);
  expect(await page.locator("main img").count()).toBe(0);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(PHONE.width);
  await press(section("Runs"), "Last page");
  await shows(section("Runs"), "run 1000");
  await shows(section("Runs"), "200 more are left out");
  expect(await seriousFindings(page)).toEqual([]);
  expect((await get("search?q=picture-1")).hits).toEqual([]);

  await pawl.inboxAnswer({ gate: (await get("inbox")).cards[0].id, value: "approve" });
  expect((await box.text("run")).stdout).toContain("accepted by the gallery capability's rule");
  await shows(page, "0 waiting");
  expect((await get("goals/gallery")).goal.criteria).toMatchObject([
    { judge: "review", capability: "gallery", by_rule: true },
  ]);
  await tabs.getByText("Monitors").click();
  await shows(page, "Ended");
  await page.getByText("Is it ready?").click();
  expect(await page.locator("pre.command").innerText()).toBe("$ cat\n\na\nb");
  const report = async () => box.read((await box.ok("report", "gallery")).file);
  const html = await report();
  expect(["Lineage", "run 100<", "run 101<", "4711", "<img"].filter((text) => html.includes(text))).toEqual([
    "Lineage",
    "run 100<",
  ]);

  box.write("../broken", "");
  await tabs.getByText("Gallery").click();
  await shows(page, "The capability gallery failed: the frame fell");
  expect(await report()).toContain("the frame fell");
  fs.appendFileSync(file, "\n");
  expect((await get("goals/gallery/capability")).fault.code).toBe("capability_changed");
  await box.ok("capability", "disable", "gallery");
  await shows(page, "pawl capability enable FILE");
  await tabs.getByText("Overview").click();
  await shows(page, "The gallery capability judged it by its own rule");
  await shows(page.locator(".badge.accent"), "Fresh · by rule");
});
