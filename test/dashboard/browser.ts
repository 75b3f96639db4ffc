import fs from "node:fs";
import { createRequire } from "node:module";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { findProgram } from "../../src/providers/files.ts";
import { afterFile } from "../support/after-file.ts";
import { testNeeding } from "../support/needs.ts";

const executablePath = findProgram("chromium", process.env.PATH);
export const test = testNeeding("Chromium", executablePath !== undefined);

let browser: ReturnType<typeof chromium.launch> | undefined;

async function closeBrowser() {
  const last = browser;
  browser = undefined;
  await (await last)?.close();
}

export const PHONE = { width: 360, height: 740 };

/** A page in a profile of its own. The test fails on a script's error, a breach of the policy or a request to anywhere else. */
export async function visit(url, options = {}) {
  if (!browser) afterFile(closeBrowser);
  browser ??= chromium.launch({ executablePath });
  const context = await (await browser).newContext({ locale: "en-US", ...options });
  context.setDefaultTimeout(40_000);
  const faults: string[] = [];
  context.on("weberror", (error) => faults.push(String(error.error())));
  context.on("dialog", (dialog) => faults.push(`A dialog: ${dialog.message()}`));
  context.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
  context.on(
    "request",
    (request) => new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()),
  );
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

/** Waits for text that can be seen. */
export const shows = (within, text) => within.getByText(text).filter({ visible: true }).first().waitFor();

export const press = (within, name) =>
  within
    .getByRole("button", { name, exact: typeof name === "string" })
    .first()
    .click();

const AXE = fs.readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

export async function seriousFindings(page) {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(AXE);
  const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}
