import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { fault, scripted } from "../evolve/rig.ts";
import { homeOf, token } from "../leaks/secrets.ts";
import { open } from "../library/open.ts";
import { Sandbox, say } from "../support/sandbox.ts";
import { PHONE, seriousFindings, shows, test, visit } from "./browser.ts";
import { serving } from "./rig.ts";

const MARKUP = "<img src=x onerror=alert(1)></style></script><b>x</b> [a](javascript:alert(1)) **b**";
const CODES = "\u001b]0;title\u0007\u001b[2J\u202egnp.exe";
const hostile = (name) => `${name} ${MARKUP} ${CODES}${"W".repeat(90)}`;

/** A goal with such text wherever text can be, and a secret and a private path in its owner's words and a check's output. */
async function hostileGoal() {
  const box = new Sandbox({
    "check.sh": `cat src/said.txt; echo "in $PWD"; test "$(cat answer.txt)" = 42\n`,
    "answer.txt": "41\n",
    "src/said.txt": `\u001b[31mred\u001b[0m ${hostile("Printed")} ${token("output")} ${homeOf("ann")}/notes\n`,
    "test/a.txt": "kept\n",
  });
  const pawl = await open(box);
  const spec = {
    goal: hostile("Objective"),
    acceptance_criteria: [{ id: "C1", text: hostile("Criterion"), check: "sh check.sh" }],
    plan_steps: ["__proto__", "constructor"].map((id, i) => ({
      ...{
        id,
        goal: hostile(`Step${i}`),
        expected_output: hostile("Expected"),
        covers: ["C1"],
        depends_on: i ? ["__proto__"] : [],
      },
    })),
  };
  await pawl.goalAdd({ file: box.write("../goal.json", JSON.stringify(spec)), id: "g" });
  const safe = {
    title: hostile("Default"),
    options: [hostile("Taken"), "b"],
    default: hostile("Taken"),
    reversible: true,
  };
  const result = {
    outcome: "done",
    summary: hostile("Summary"),
    handoff: hostile("Handoff"),
    notes: [hostile("Lesson")],
    questions: [safe],
  };
  box.write("../code.js", `// ${hostile("Code")}\n`);
  box.write("../fault.txt", fault(hostile("Finding")));
  const agent = scripted(box, {
    work: `(console.log(${JSON.stringify(hostile("Log"))}), brief.findings?.length ? mend() : (write("answer.txt", "42\\n"),
      write("src/a.txt", read(ROOT + "/fault.txt")), write("<b>" + n + ".js", read(ROOT + "/code.js")), ${JSON.stringify(result)}))`,
  });
  const { turns } = await box.ok(
    "run",
    "--review",
    "--host-command",
    agent.command,
    "--reviewer-command",
    agent.command,
  );
  await pawl.goalEdit({ guard: [hostile("Guard")] });
  await pawl.steer({ text: `${hostile("Steer")} ${token("steer")} ${box.project}/src` });
  const { todo } = await pawl.todoAdd({ title: hostile("Todo"), priority: 0 });
  const asks = say({ outcome: "ask", summary: hostile("Plea") });
  await box.exits(3, "run", "--turns", "1", ...box.agent(`cp "$ROOT/code.js" test/a.txt; ${asks}`).flags);
  const question = {
    title: hostile("Question"),
    detail: `${hostile("Detail")}\n`.repeat(12),
    option: [hostile("Option"), "no"],
  };
  const { gate } = await pawl.ask({ ...question, agent: "<i>ann</i>", no_block: true });
  await pawl.monitorAdd({ title: hostile("Monitor"), command: "cat src/said.txt", every: "1h" });
  await pawl.monitorPoll();
  return { box, turn: turns[0].id, gate: gate.id, todo: todo.id };
}

async function expectOnlyText(page, names, place) {
  for (const name of names) await page.getByText(`${name} ${MARKUP}`).first().waitFor({ state: "attached" });
  await page.waitForFunction(() => !document.querySelector(".loading"));
  await page.evaluate(() => {
    for (const details of document.querySelectorAll("details")) details.open = true;
  });
  const found = await page.evaluate(() => ({
    elements: document.querySelectorAll("body :is(img, b, script, style, i:not(:empty), a[href^=javascript])").length,
    codes: [..."\u001b\u0007\u202e"].filter((code) => (document.body.textContent + document.title).includes(code)),
    secrets: document.body.textContent.includes("ghp_"),
    isWider: document.documentElement.scrollWidth > innerWidth,
  }));
  expect(found, place).toEqual({ elements: 0, codes: [], secrets: false, isWider: false });
  expect(await seriousFindings(page), place).toEqual([]);
}

test("hostile text is only text on every page and in a report, in both languages and themes and on a phone", {
  timeout: 300_000,
}, async () => {
  const { box, turn, gate, todo } = await hostileGoal();
  const server = await serving(box);
  const pages = {
    "/": ["Objective", "Question", "Detail", "Option", "Default", "Taken", "Code"],
    "/goals/g": ["Criterion", "Printed", "Handoff", "Question", "Todo"],
    "/goals/g/board": ["Step0", "Todo"],
    "/goals/g/graph": ["Step1"],
    "/goals/g/turns": ["Step0"],
    "/goals/g/changes": ["Code"],
    "/goals/g/cost": ["Objective"],
    "/goals/g/findings": ["Finding"],
    "/goals/g/notes": ["Steer", "Lesson"],
    "/goals/g/monitors": ["Monitor", "Printed"],
    "/goals/g/contract": ["Guard", "Criterion"],
    [`/turns/${turn}`]: ["Summary", "Printed", "Code", "Log", "Expected", "Default"],
    [`/gates/${gate}`]: ["Question", "Option"],
    [`/todos/${todo}`]: ["Todo"],
  };
  const looks = [{ colorScheme: "light" }, { colorScheme: "dark", locale: "zh-CN", viewport: PHONE }];
  for (const options of looks) {
    const page = await visit(server.url, options);
    for (const [path, names] of Object.entries(pages)) {
      await page.locator("h1").waitFor({ state: "attached" });
      await page.evaluate((to) => history.pushState(null, "", to), path);
      await expectOnlyText(page, names, `${path} ${options.colorScheme}`);
    }
    await shows(page, options.locale ? "执行者" : "Who does it");
    await page.keyboard.press("/");
    await page.getByRole("combobox").fill("onerror");
    await expectOnlyText(page, ["Finding", "Lesson"], "search");
  }

  for (const [i, PAWL_LANG] of ["en", "zh"].entries()) {
    const { file } = JSON.parse((await box.start(["report", "--json"], { env: { PAWL_LANG } }).ended).stdout);
    const html = fs.readFileSync(file, "utf8");
    for (const hidden of [box.root, homeOf("ann"), "ghp_", "<script", "href=", "url(http"])
      expect(html).not.toContain(hidden);
    for (const kept of ["[masked] ./src", "~/notes", "$PAWL_HOME/", i ? "已证明" : "Proven"])
      expect(html).toContain(kept);
    const names = [
      "Objective",
      "Criterion",
      "Printed",
      "Step0",
      "Summary",
      "Code",
      "Finding",
      "Lesson",
      "Monitor",
      "Guard",
      "Question",
    ];
    const page = await visit(pathToFileURL(file).href, looks[i]);
    await expectOnlyText(page, names, `the report in ${PAWL_LANG}`);
    expect(await page.locator("button, input, form").count()).toBe(0);
  }
  expect(box.git("status", "--short")).toBe("");
});
