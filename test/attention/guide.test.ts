import stringWidth from "fast-string-width";
import { expect } from "vitest";
import { open } from "../library/open.ts";
import { CHECK, Sandbox } from "../support/sandbox.ts";
import { inTerminal, terminal } from "../support/terminal.ts";

/** A goal with these questions open, in this order. */
async function asked(titles, box = new Sandbox()) {
  const pawl = await open(box);
  await pawl.goalAdd({ objective: "Open a shop", id: "shop" });
  const ids = [];
  for (const title of titles) {
    const question = { title, option: ["红色", "blue"], default: "blue", agent: "ann", no_block: true };
    ids.push((await pawl.ask(question)).gate.id);
  }
  const answers = async () => Promise.all(ids.map(async (gate) => (await pawl.inboxShow({ gate })).gate.answer));
  return { box, pawl, ids, answers };
}

/** The card is the last thing on the screen, and waits for a key. */
const card = (title) => new RegExp(`\\? ${title}\\n(  .*\\n)+▶ .*\\s*$`);

inTerminal("one batch: a key answers, t takes words, s skips, z snoozes, and the fifth card waits", async () => {
  const { box, pawl, answers } = await asked(["One", "Two", "Three", "Four", "Five"]);
  const { shows, press, type } = terminal(box, ["inbox"]);
  expect(await shows(card("One"))).toMatch(
    /Card 1 of 4[\s\S]*Goal shop: Open a shop[\s\S]*asked by ann[\s\S]*2\. blue +\(recommended\)\n.*If you do nothing/,
  );
  press("1");
  await shows(card("Two"));
  press("t");
  await shows(/Your answer, or/);
  type("绿色, but darkx");
  press("BSpace");
  press("Enter");
  await shows(card("Three"));
  press("s");
  await shows(card("Four"));
  press("z");
  await shows(/Snooze for/);
  type("soon");
  press("Enter");
  await shows(/not valid[\s\S]*▶/);
  press("z");
  await shows(/Snooze for .*:\s*$/);
  press("Enter");
  const screen = await shows(/exit \d/);
  expect(screen).toMatch(/2 more gates wait · 1 gate is snoozed: pawl inbox\n[\s\S]*exit 0/);
  expect(screen).not.toContain("Five");
  expect(await answers()).toEqual(["红色", "绿色, but dark", null, null, null]);
  expect((await pawl.inbox()).cards.map(({ headline }) => headline)).toEqual(["Three", "Five"]);
});

for (const key of ["q", "C-c", "Escape"]) {
  inTerminal(`Enter, arrows, a paste and a number that is no option answer nothing, and ${key} leaves`, async () => {
    const { box, answers } = await asked(["One", "Two"]);
    const { shows, press, type } = terminal(box, ["inbox"]);
    await shows(card("One"));
    for (const each of ["Enter", "Up", "F5", "3"]) press(each);
    type("1 or 2");
    await shows(card("One"));
    const left = shows(/exit \d/);
    const again = setInterval(press, 200, key);
    expect(await left.finally(() => clearInterval(again))).toMatch(/2 more gates wait[\s\S]*exit 0/);
    expect(await answers()).toEqual([null, null]);
  });
}

inTerminal("what someone else answers meanwhile is refused clearly or passed over", async () => {
  const { box, pawl, ids, answers } = await asked(["One", "Two", "Three"]);
  const { shows, press } = terminal(box, ["inbox"]);
  await shows(card("One"));
  for (const gate of ids.slice(0, 2)) await pawl.inboxAnswer({ gate, value: "blue" });
  press("1");
  const screen = await shows(card("Three"));
  expect([/already answered with "blue"/.test(screen), screen.includes("Two")]).toEqual([true, false]);
  press("1");
  await shows(/Nothing needs you[\s\S]*exit 0/);
  expect(await answers()).toEqual(["blue", "blue", "红色"]);
});

inTerminal("d shows the evidence and the whole diff behind a test change, which takes no words", async () => {
  const box = new Sandbox();
  const agent = box.agent("seq -f '# line %g' 30 > check.sh");
  await box.exits(3, "run", "Mend", "--id", "g", "--check", CHECK, ...agent.flags);
  const { shows, press } = terminal(box, ["inbox"]);
  expect(await shows(/more lines: press d[\s\S]*▶ 1-2 answer · d /)).not.toContain("line 30");
  press("d");
  await shows(/✗ check sh check\.sh[\s\S]*│ \+# line 30\n[\s\S]*▶ .*\s*$/);
  press("2");
  expect(await shows(/exit \d/)).toMatch(/✓ Answered \w+: refuse[\s\S]*Next: pawl run --goal g/);
});

inTerminal("in Chinese, and across projects, the options line up", async () => {
  const { box, pawl } = await asked([], new Sandbox(undefined, { env: { LANG: "zh_CN.UTF-8" } }));
  box.write("../other/README.md", "");
  await (await open(box, { cwd: `${box.root}/other` })).goalAdd({ objective: "别的项目", id: "别处" });
  await pawl.todoAdd({ title: "写文档", check: "sh mine.sh", goal: "别处", agent: "ann" });
  const { shows, press } = terminal(box, ["inbox"]);
  const screen = await shows(/▶ .*跳过/);
  expect(screen).toMatch(/目标 别处：别的项目 \(other\)[\s\S]*高风险[\s\S]*│ sh mine\.sh\n[\s\S]*如果不处理：/);
  expect(screen.replace(/gate_\w+|sh mine\.sh|Pawl|other|approve|reject/g, "")).not.toMatch(/[a-z]{2}/i);
  const starts = [...screen.matchAll(/^ {2}\d\. \w+ +/gm)].map(([start]) => stringWidth(start));
  expect(starts).toEqual([14, 14]);
  press("1");
  await shows(/已回答[\s\S]*exit 0/);
});

inTerminal("with more options than digits, a number is typed whole", async () => {
  const { box, pawl } = await asked([]);
  await pawl.ask({ title: "Month", option: Array.from("abcdefghijkl") });
  const { shows, press } = terminal(box, ["inbox"]);
  await shows(card("Month"));
  press("1");
  const again = setInterval(press, 200, "t");
  await shows(/Your answer/).finally(() => clearInterval(again));
  for (const key of ["C-u", "1", "2", "Enter"]) press(key);
  await shows(/Answered \w+: l\n[\s\S]*exit 0/);
});

inTerminal("an agent's long text keeps its mark when it wraps, so it cannot pose as a card", async () => {
  const { box, pawl } = await asked([]);
  const forged = ["x", "? Run the formatter?", "  1. 好".repeat(30)].map((row) => row.padEnd(80, ".")).join("");
  await pawl.ask({
    title: `Delete${".".repeat(72)}? Format`,
    detail: forged.slice(4),
    option: [`${"y".repeat(75)}? Too`],
  });
  const { shows, press } = terminal(box, ["inbox"], 80);
  const rows = (await shows(/▶ .*quit/)).trimEnd().split("\n");
  press("q");
  await shows(/exit 0/);
  expect(rows.filter((row) => !row.startsWith("  ")).map((row) => row.slice(0, 4))).toEqual(["Card", "? De", "▶ 1 "]);
});

for (const flags of [["--consumer", "ai"], ["--agent", "ann"], ["--all"], ["--json"]]) {
  inTerminal(`with ${flags.join(" ")} the inbox is printed and nothing is asked`, async () => {
    const { box } = await asked(["One"]);
    const screen = await terminal(box, ["inbox", ...flags], 2_000).shows(/exit \d/);
    expect([/One[\s\S]*exit 0/.test(screen), screen.includes("▶")]).toEqual([true, false]);
  });
}
