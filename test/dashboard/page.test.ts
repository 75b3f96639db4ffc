import { expect } from "vitest";
import { withFile, withSteps } from "../contract/candidates.ts";
import { claimNew, open } from "../library/open.ts";
import { CHECK, eventually, kindsOf, MEND, Sandbox, say } from "../support/sandbox.ts";
import { press, seriousFindings, shows, test, visit } from "./browser.ts";
import { serving, until } from "./rig.ts";

async function withGoal() {
  const box = new Sandbox();
  const pawl = await open(box);
  await pawl.goalAdd({ objective: "Tidy up", id: "整理" });
  return { box, pawl, server: await serving(box) };
}

test("an answer on the page releases a live runner, whose output and proof then arrive by themselves, and the work lands", async () => {
  const box = new Sandbox();
  const server = await serving(box);
  const page = await visit(server.url);
  await shows(page, 'pawl run "Make the failing tests pass"');
  expect(await seriousFindings(page)).toEqual([]);

  const asks = say({ outcome: "ask", questions: [{ title: "Which answer?", options: ["forty-two", "seven"] }] });
  const agent = box.agent(
    `if [ $N = 1 ]; then ${asks}; else echo Reading; ${until("more")}; echo Mending; ${until("end")}; ${MEND}; fi`,
  );
  box.start(["run", "Mend the answer", "--id", "g", "--check", CHECK, "--watch", ...agent.flags]);
  await press(page.getByRole("article", { name: "Which answer?" }), /forty-two/);
  await page.getByRole("link", { name: /shell: Mend the answer/ }).click();
  const output = page.getByRole("group", { name: "The host's output" });
  await shows(output, "Reading");
  await shows(page.getByRole("group", { name: "The brief" }), "forty-two");
  box.write("../more", "");
  await shows(output, "Mending");
  box.write("../end", "");
  await shows(page, "Pawl's verdict: Accepted");

  await page.getByRole("link", { name: "g", exact: true }).click();
  await page.getByText("Fresh · by check").click();
  await shows(page, "the answer is 42");
  await press(page, "Land");
  await press(page, "Verify and land");
  await shows(page, "Landed on main.");
  expect(box.read("answer.txt")).toBe("42\n");
  expect(kindsOf(await box.ok("history"))).toEqual(["validated_completion", "user_action_required"]);
});

test("a refused turn says why, with its check and diff, and a change to a test stands beside its buttons", async () => {
  const box = new Sandbox({
    "sum.js": "exports.sum = (a, b) => a - b;\n",
    "test/sum.js": 'require("assert").equal(require("../sum.js").sum(2, 3), 5);\n',
  });
  const edit = 'if [ $N = 1 ]; then sed -i "s/a - b/a * b/" sum.js; else sed -i "s/), 5)/), 6)/" test/sum.js; fi';
  const agent = box.agent(`${edit}; ${say({ outcome: "done", summary: "All tests pass." })}`);
  const { turns } = await box.exits(
    3,
    "run",
    "Mend the sum",
    "--id",
    "g",
    "--check",
    "node test/sum.js",
    ...agent.flags,
  );
  const server = await serving(box);
  const page = await visit(server.url.replace("/#", `/turns/${turns[0].id}#`));
  await shows(page, "Pawl's verdict: Refused");
  expect(page.url()).toBe(`${server.origin}/turns/${turns[0].id}`);
  await page.reload();
  await shows(page, 'It says done, but "node test/sum.js" exited 1.');
  await shows(page.getByRole("group", { name: "The check's output" }), "6 == 5");
  expect(await page.locator("figure", { hasText: "All tests pass." }).textContent()).toContain("a claim, not proof");
  await shows(page.locator(".line.added"), "exports");
  expect(await page.locator(".line.added .differs").allTextContents()).toEqual(["*"]);
  expect(await page.locator(".line.added [class*=hljs]").count()).toBeGreaterThan(0);

  await page.goto(`${server.origin}/turns/${turns[1].id}`);
  await shows(page.locator("details", { hasText: "with the change" }), "Passed");
  await shows(page.locator("details", { hasText: "with the protected files as approved" }), "Exited 1");

  const home = await visit(server.url, { locale: "zh-CN" });
  const card = home.getByRole("article", { name: /test\/sum\.js/ });
  await shows(card.locator(".line.added"), "6");
  const [diff, button] = [
    await card.locator(".file").boundingBox(),
    await card.getByRole("button", { name: /refuse/ }).boundingBox(),
  ];
  expect(diff.x).toBeGreaterThan(button.x + button.width);
  // The heaviest first screen there is: in Chinese, and with a diff.
  const sizes = await home.evaluate(() => performance.getEntries().map((entry) => entry.transferSize ?? 0));
  expect(sizes.reduce((sum, bytes) => sum + bytes)).toBeLessThan(150_000);
  await press(card, /refuse/);
  await eventually("the answer", async () => (await box.ok("inbox", "log")).gates[0]?.answer === "refuse");
});

test("cards are answered, undone and snoozed by keys alone, and a key that is struck twice answers one", async () => {
  const { pawl, server } = await withGoal();
  const ask = async (title, more = {}) =>
    (await pawl.ask({ title, option: ["tabs", "spaces"], no_block: true, ...more })).gate.id;
  const gates = [
    await ask("First?"),
    await ask("Second?"),
    await ask("Third?"),
    await ask("Safe?", { default: "tabs", reversible: true }),
  ];
  const answers = async () => Promise.all(gates.map(async (gate) => (await pawl.inboxShow({ gate })).gate.answer));
  const page = await visit(server.url);
  const focused = (name) =>
    page.locator(`article:focus[aria-label="${name}"] .option[aria-disabled=false]`).first().waitFor();
  await focused("First?");
  // In the very moment that the next card has the focus.
  await page.evaluate(() => {
    const strike = () =>
      document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "2", bubbles: true }));
    addEventListener("focusin", () => queueMicrotask(strike), { once: true });
  });
  await page.keyboard.press("2");
  await focused("Second?");
  await shows(page, "Answered: spaces");
  expect(await answers()).toEqual(["spaces", null, null, "tabs"]);
  await page.keyboard.press("u");
  await shows(page, "You undid the answer: spaces");

  await focused("Second?");
  await page.keyboard.press("s");
  await focused("Third?");
  await page.keyboard.type("wBoth, as in 2 files\n");
  await shows(page, "Answered: Both, as in 2 files");
  await page.getByRole("article", { name: "Third?" }).waitFor({ state: "detached" });
  await focused("First?");
  await page.keyboard.type("ju");
  await page.getByRole("article", { name: "Safe?" }).waitFor();
  expect(await answers()).toEqual([null, null, "Both, as in 2 files", null]);
  expect((await pawl.inbox()).snoozed).toBe(1);

  await page.keyboard.press("/");
  await page.getByRole("combobox").waitFor();
  await page.keyboard.type("tidy\n");
  await page.getByRole("heading", { name: "Tidy up" }).waitFor();
  await page.keyboard.press("n");
  await page.getByRole("dialog").waitFor();
  await page.keyboard.type("Sweep 2 rooms\n");
  await shows(page, "Added the todo: Sweep 2 rooms");
  await page.keyboard.press("]");
  await page.reload();
  await shows(page.locator(".board"), "Sweep 2 rooms");
  expect((await pawl.todoList()).todos).toMatchObject([{ priority: 2, for: "agent", check: null }]);
});

test("a card that is being typed in stays when another takes its place, and a sentence never answers that one", async () => {
  const { pawl, server } = await withGoal();
  for (const title of ["One?", "Two?", "Three?", "Four?"]) await pawl.ask({ title, no_block: true });
  for (const title of ["Tabs?", "Quotes?"])
    await pawl.ask({ title, option: ["a", "b"], default: "a", reversible: true });
  const page = await visit(server.url);
  await page.getByRole("article", { name: "Four?" }).getByRole("textbox").pressSequentially("Not now, ");
  await pawl.ask({ title: "Drop the table?", option: ["yes", "no"], stakes: "high" });
  await shows(page, "What you typed is kept.");
  await page.locator("article .option[aria-disabled=true]").first().waitFor({ state: "detached" });
  await page.keyboard.type("keep 1 week\n");
  await shows(page, "Answered: Not now, keep 1 week");
  await page.getByRole("article", { name: "Four?" }).waitFor({ state: "detached" });

  await page.evaluate(() => {
    for (const button of document.querySelectorAll(".dense [data-key=u]")) button.click();
  });
  await shows(page, "Open again, in the inbox: Quotes?");
  const decided = (await pawl.inboxLog()).gates.map(({ title, answer }) => `${title} ${answer}`);
  expect(decided).toEqual(["Four? Not now, keep 1 week", "Tabs? a"]);
});

test("a form whose subject has changed is refused and shown afresh, and keeps what was typed", async () => {
  const { pawl, server } = await withGoal();
  const page = await visit(server.url.replace("/#", "/goals/整理#"));
  await press(page, "Quota");
  await page.getByLabel("Dollars in a window").fill("12.5");
  await pawl.quotaSet({ max_turns: 7 });
  await shows(page, "0/7 turns");
  expect(await page.getByLabel("Turns in a window").inputValue()).toBe("100");
  await press(page, "Save");
  await shows(page.getByRole("dialog"), "This has changed since it was shown");
  await eventually("the new value", async () => (await page.getByLabel("Turns in a window").inputValue()) === "7");
  expect(await seriousFindings(page)).toEqual([]);
  expect((await pawl.quotaStatus()).quota.max_cost_usd).toBeNull();
  await page.getByLabel("Compute").fill("5");
  await press(page, "Save");
  await shows(page.getByRole("dialog"), "“Compute, from 0 to 1” 5 is not valid.");
  await page.getByLabel("Compute").fill("1");
  await press(page, "Save");
  await shows(page, "The quota is changed.");
  expect((await pawl.quotaStatus()).quota).toMatchObject({ max_turns: 7, max_cost_usd: 12.5 });
});

test("the owner confirms, steers, pauses and reorders, retries and cancels, and a claim never looks like proof", async () => {
  const { box, file } = await withFile();
  const pawl = await open(box);
  await pawl.todoComplete({ ...(await claimNew(pawl, { title: "Think" })), evidence: "I thought" });
  await box.exits(3, "run", ...box.agent("true").flags);
  await box.ok("goal", "amend", "g", "--file", file(withSteps({}, { goal: "Explain it better" })));
  const page = await visit((await serving(box, ["--port", "0", "--no-open", "--goal", "g"])).url);
  await page.getByRole("link", { name: "Contract" }).click();
  await press(page, "Confirm…");
  await shows(page.getByRole("dialog"), "Explain it better");
  await box.ok("goal", "amend", "g", "--file", file(withSteps({}, { goal: "Explain it well" })));
  await press(page, "Confirm");
  await shows(page.getByRole("dialog").locator("ins"), "Explain it well");
  await press(page, "Confirm");
  await shows(page.getByRole("listitem").filter({ hasText: "Revision 3" }), "In force");
  expect(await page.locator("ins").allTextContents()).toEqual(["well ", "better "]);
  await press(page, "Steer");
  await page.getByLabel("What agents must do differently").fill("Change the file");
  await press(page.getByRole("dialog"), "Steer");
  await shows(page, "The correction reaches every later brief.");
  await press(page, "Pause");
  await press(page, "Resume");
  await shows(page, "Resumed.");

  await page.getByRole("link", { name: /^Board/ }).click();
  const [claimed, parked] = ["Think", "Mend it"].map((hasText) => page.locator(".todo", { hasText }));
  await shows(claimed, "Claimed, not verified");
  expect(await claimed.locator(".good").count()).toBe(0);
  await parked.dragTo(claimed);
  await parked.click();
  await press(page, "P0");
  await page.getByRole("button", { name: "P0", pressed: true }).waitFor();
  await press(page, "Retry");
  await shows(page, "It will be tried again");
  const mend = async () => (await pawl.todoList()).todos.find(({ title }) => title === "Mend it");
  expect(await mend()).toMatchObject({ status: "open", priority: 0 });
  await page.locator(".title").getByText("Ready").waitFor();
  await press(page, "Cancel the todo…");
  await press(page, "Cancel the todo");
  await shows(page, "The todo is cancelled.");
  expect((await mend()).status).toBe("cancelled");
  expect((await pawl.noteList()).notes).toMatchObject([{ text: "Change the file" }]);
});

test("a lost connection is said and caught up on, and a new start needs its new link", async () => {
  const { box, pawl, server } = await withGoal();
  const page = await visit(server.url);
  await shows(page, "Tidy up");
  const notice = page.getByText("The connection is lost");
  // A dashboard that is frozen closes nothing, so only its silence tells.
  server.process.child.kill("SIGSTOP");
  await notice.waitFor();
  await pawl.ask({ title: "Asked meanwhile?" });
  server.process.child.kill("SIGCONT");
  await shows(page, "Asked meanwhile?");
  expect(await notice.count()).toBe(0);

  await server.stop();
  await notice.waitFor();
  await shows(page, "Tidy up");
  const again = await serving(box, ["--port", server.port, "--no-open"]);
  await shows(page, "This page needs its link");
  await (await page.context().newPage()).goto(again.url);
  await shows(page, "Asked meanwhile?");
});

test("a second screen stays read-only beside the owner's tab, and a link opened anew needs no token", async () => {
  const box = new Sandbox();
  const pawl = await open(box);
  await pawl.goalAdd({ objective: "Tidy up", id: "整理" });
  const { gate } = await pawl.ask({ title: "May I?" });
  // The owner's tab is the one that Pawl opens, with a ticket.
  const BROWSER = box.program("browser", `echo "$1" > '${box.root}/opened'`);
  const server = await serving(box, ["--port", "0"], { BROWSER });
  const owner = await visit(await eventually("the browser", () => box.read("../opened")?.trim()));
  await shows(owner, "Snooze");
  const [screen, tab] = [await owner.context().newPage(), await owner.context().newPage()];
  await screen.goto(server.read_only_url);
  await shows(screen, "Read-only");
  await screen.goto(`${server.origin}/goals/整理`);
  await shows(screen, "May I?");
  await screen.getByRole("button", { name: /approve/ }).click({ force: true });
  expect(await screen.locator("main button:not([aria-disabled=true])").count()).toBe(0);

  await tab.goto(`${server.origin}/gates/${gate.id}`);
  await press(tab, /reject/);
  await shows(tab.locator(".notice"), "Answered: reject");
  await tab.goto(`${server.origin}/gates/gate_nothing`);
  await shows(tab, 'There is no gate "gate_nothing".');
});
