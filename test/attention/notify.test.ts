import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { open, refused, skipMinutes } from "../library/open.ts";
import { dump, ENGINES, SQLITE, withGoal } from "../store/engines.ts";
import { CHECK, eventually, MEND, Sandbox, say } from "../support/sandbox.ts";

/** A command channel that fails while the file `down` exists. */
const recorder = (name) => `test ! -e ../${name}.down && cat >> ../${name}.jsonl`;
const batchesOf = (box, name = "sent") =>
  (box.read(`../${name}.jsonl`) ?? "")
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
const titlesOf = (box, name) => batchesOf(box, name).map(({ cards }) => cards.map(({ headline }) => headline));

async function withChannel(engine = SQLITE) {
  const { box, pawl } = await withGoal(engine);
  await pawl.notifyAdd({ command: recorder("sent") });
  const ask = async (title, more) => (await pawl.ask({ title, no_block: true, ...more })).gate.id;
  return { box, pawl, ask };
}

describe.each(ENGINES)("on $name", (engine) => {
  engine.test("each gate is in one batch of at most 4, and one that no longer waits is in none", async () => {
    const { box, pawl, ask } = await withChannel(engine);
    for (const title of ["1", "2", "3", "4", "5"]) await ask(title);
    await ask("High", { stakes: "high" });
    await ask("Safe", { default: "approve", reversible: true });
    await pawl.inboxAnswer({ gate: await ask("Answered"), value: "approve" });
    await pawl.inboxSnooze({ gate: await ask("Snoozed") });
    const [first] = (await pawl.notifySend()).gates;
    await pawl.inboxAnswer({ gate: first, value: "approve" });
    await pawl.inboxUndo({ gate: first });
    for (let i = 0; i < 3; i++) await pawl.notifySend();
    expect(titlesOf(box)).toEqual([
      ["High", "1", "2", "3"],
      ["4", "5"],
    ]);
    expect(batchesOf(box).map(({ overflow }) => overflow)).toEqual([2, 4]);
  });

  engine.test("senders that race send one batch between them", async () => {
    const { box, ask } = await withChannel(engine);
    await ask("Once");
    await Promise.all(Array.from({ length: 4 }, () => box.ok("notify", "send")));
    expect(titlesOf(box)).toEqual([["Once"]]);
  });

  engine.test("a channel that fails loses nothing, spends no budget, and makes no other repeat itself", async () => {
    const { box, pawl, ask } = await withChannel(engine);
    const { channel } = await pawl.notifyAdd({ command: recorder("flaky") });
    box.write("../flaky.down", "");
    await ask("First");
    for (let i = 0; i < 7; i++) {
      const { code, fields } = await refused(pawl.notifySend());
      expect([code, fields.deliveries.at(-1)]).toMatchObject([
        "delivery_failed",
        { channel: channel.id, delivered: false },
      ]);
    }
    expect(await pawl.notifyList()).toMatchObject({
      budget: { used: 1 },
      channels: [{ failure: null }, { failure: { count: 7 } }],
    });
    rmSync(`${box.root}/flaky.down`);
    await ask("Second");
    await pawl.notifySend();
    expect([titlesOf(box), titlesOf(box, "flaky")]).toEqual([[["First"], ["Second"]], [["First", "Second"]]]);
    expect(await pawl.notifyList()).toMatchObject({
      budget: { used: 2 },
      channels: [{ failure: null }, { failure: null }],
    });
  });
});

test("the budget and the quiet hours hold back even notify send and high stakes, but not a test", async () => {
  const { box, pawl, ask } = await withChannel();
  const delays = [];
  for (let i = 0; i < 8; i++) {
    await ask(`Urgent ${i}`, { stakes: "high" });
    delays.push((await pawl.notifySend()).delay);
  }
  expect(delays).toEqual([...Array(6).fill(null), "budget", "budget"]);

  await pawl.configSet({ name: "notify.per_day", value: "7" });
  const hour = new Date().getHours();
  await pawl.configSet({ name: "notify.quiet_hours", value: `${hour}:00-${(hour + 3) % 24}:00` });
  expect((await pawl.notifySend()).delay).toBe("quiet_hours");
  await pawl.notifyTest();
  skipMinutes(4 * 60);
  await pawl.notifySend();
  expect(batchesOf(box).slice(6)).toMatchObject([
    { test: true, cards: [] },
    { cards: [{ headline: "Urgent 6" }, { headline: "Urgent 7" }] },
  ]);
});

test.for([
  ["notify.per_day", "0"],
  ["notify.per_day", "six"],
  ["notify.quiet_hours", "10pm-8am"],
])("the setting %s refuses %j", async ([name, value]) => {
  const { pawl } = await withGoal(SQLITE);
  expect(await refused(pawl.configSet({ name, value }))).toMatchObject({ code: "bad_value", exitCode: 2 });
});

test("a service's Retry-After is kept, and its URL and secret are never shown or logged", async () => {
  const { box, pawl } = await withGoal(SQLITE);
  const bodies = [];
  const server = createServer(async (request, response) => {
    const isFirst = bodies.push(JSON.parse(await text(request))) === 1;
    response.writeHead(isFirst ? 429 : 200, { "retry-after": "600" }).end(request.url);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const flags = [
    "--webhook",
    `http://127.0.0.1:${server.address().port}/hooks/pathword`,
    "--secret",
    "keyword-of-mine",
  ];
  await pawl.ask({ title: "Which?" });
  const said = [
    await box.text("notify", "add", ...flags),
    await box.text("notify", "send"),
    await box.text("notify", "list", "--json"),
  ];
  expect(said.map(({ code }) => code)).toEqual([0, 1, 0]);
  expect([(await pawl.notifySend()).delay, bodies.length]).toEqual(["retry", 1]);
  skipMinutes(11);
  await pawl.notifySend();
  expect(bodies[1]).toEqual(bodies[0]);
  const { channels, ...others } = await dump(SQLITE, box);
  said.push(await box.text("notify", "add", "--slack", `http://127.0.0.1/pathword${"x".repeat(5_000)}`));
  said.push(await box.text("notify", "add", flags[1]));
  expect(JSON.stringify([said, others])).not.toMatch(/pathword|keyword/);
});

test("a channel is of one kind, is added once, and hears nothing after it is removed", async () => {
  const { box, pawl, ask } = await withChannel();
  for (const input of [
    {},
    { desktop: true, command: "true" },
    { slack: "hooks.example" },
    { desktop: true, secret: "s" },
  ])
    expect((await refused(pawl.notifyAdd(input))).exitCode).toBe(2);
  const { channel } = await pawl.notifyAdd({ command: recorder("sent") });
  expect((await pawl.notifyList({ agent: "a" })).channels).toMatchObject([{ id: channel.id, address: "…" }]);
  await pawl.notifyRemove({ channel: channel.id });
  await ask("Unheard");
  expect([(await pawl.notifySend()).delay, batchesOf(box)]).toEqual(["no_channel", []]);
  expect((await refused(pawl.notifyRemove({ channel: channel.id }))).code).toBe("unknown_channel");
});

describe("the runner", () => {
  const asks = (title, stakes = "medium") => say({ outcome: "ask", questions: [{ title, stakes }] });
  const HOLD = 'until [ -f "$ROOT/go" ]; do sleep 0.05; done';

  async function withTodos(count, command = recorder("sent")) {
    const box = new Sandbox();
    const pawl = await open(box);
    await pawl.notifyAdd({ command });
    await pawl.goalAdd({ objective: "Parts", id: "g" });
    for (let i = 0; i < count; i++) await pawl.todoAdd({ title: `Part ${i}` });
    return { box, pawl };
  }

  test("gathers questions while work goes on, and sends them as one batch when all is blocked", async () => {
    const { box } = await withTodos(4);
    const agent = box.agent(
      `sleep 0.5; if [ $N = 3 ]; then touch made; else ${asks("Question NUMBER?")}; sed -i "s/NUMBER/$N/" "$PAWL_RESULT"; fi`,
    );
    const { child, ended } = box.start(["run", "--watch", ...agent.flags]);
    await eventually("a batch", () => batchesOf(box).length > 0);
    child.kill("SIGINT");
    await ended;
    expect(titlesOf(box)).toEqual([["Question 1?", "Question 2?", "Question 4?"]]);
  });

  test("sends high stakes while another turn is still running", async () => {
    const { box } = await withTodos(2);
    const agent = box.agent(`if [ $N = 1 ]; then ${asks("Drop it?", "high")}; else ${HOLD}; touch made; fi`);
    const { ended } = box.start(["run", ...agent.flags]);
    await eventually("a batch", () => batchesOf(box).length > 0);
    box.write("../go", "");
    expect([(await ended).code, titlesOf(box)]).toEqual([3, [["Drop it?"]]]);
  });

  test("takes its turns while a channel hangs", async () => {
    const { box, pawl } = await withTodos(
      3,
      `touch ../sending; until [ -f ../go ]; do sleep 0.05; done; ${recorder("sent")}`,
    );
    const wait = 'until [ -f "$ROOT/sending" ]; do sleep 0.05; done';
    const agent = box.agent(`if [ $N = 1 ]; then ${asks("Drop it?", "high")}; else ${wait}; touch $N; fi`);
    const { ended } = box.start(["run", ...agent.flags]);
    await eventually("the other todos", async () => (await pawl.todoList({ status: "done" })).total === 2);
    expect([batchesOf(box), (await pawl.notifyList()).channels[0].failure]).toEqual([[], null]);
    box.write("../go", "");
    expect([(await ended).code, titlesOf(box)]).toEqual([3, [["Drop it?"]]]);
  });

  test("announces a goal's end once, and tries again by itself when that fails", async () => {
    const box = new Sandbox();
    await box.ok(
      "notify",
      "add",
      "--command",
      `if [ -e ../failed ]; then ${recorder("sent")}; else touch ../failed; exit 7; fi`,
    );
    const agent = box.agent(MEND);
    const { code, stdout } = await box.text("run", "Mend", "--id", "g", "--check", CHECK, ...agent.flags);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/! A notification was not delivered: .*code 7/)]);
    await box.ok("run", "--goal", "g", ...agent.flags);
    await box.ok("notify", "send");
    expect(batchesOf(box)).toMatchObject([
      { cards: [], goals: [{ id: "g", objective: "Mend", next: "pawl goal land g" }] },
    ]);

    await box.ok("notify", "add", "--command", recorder("later"));
    expect([(await box.ok("notify", "send")).deliveries, batchesOf(box, "later")]).toEqual([[], []]);
  });

  test("waits for another sender before it leaves, so its own news is not left behind", async () => {
    const { box, pawl } = await withTodos(
      1,
      `touch ../sending; until [ -f ../go ]; do sleep 0.05; done; ${recorder("sent")}`,
    );
    await pawl.ask({ title: "Earlier?", no_block: true });
    const sender = box.text("notify", "send");
    await eventually("the sender", () => box.read("../sending") !== undefined);
    const run = box.start(["run", ...box.agent(asks("Later?")).flags]);
    await eventually("the turn", () => run.output.stdout.includes("So far"));
    await sleep(1_500);
    box.write("../go", "");
    await Promise.all([sender, run.ended]);
    expect(titlesOf(box)).toEqual([["Earlier?"], ["Later?"]]);
  });

  test("does not spend a working channel's budget on a dead one's retries", async () => {
    const { box, pawl } = await withTodos(0);
    await pawl.notifyAdd({ command: "echo token-in-output; false" });
    for (let i = 0; i < 14; i++) await pawl.ask({ title: `Question ${i}?` });
    await box.exits(3, "run", ...box.agent("true").flags);
    const listed = await pawl.notifyList({ agent: "a" });
    expect([batchesOf(box).length, listed.channels[1].failure]).toMatchObject([1, { count: 2, reason: "…" }]);
    expect(JSON.stringify(await pawl.digest({ agent: "a" }))).not.toContain("token-in-output");
  });

  test("goes on gathering from one turn limit to the next", async () => {
    const { box } = await withTodos(4);
    const agent = box.agent(`${asks("Question NUMBER?")}; sed -i "s/NUMBER/$N/" "$PAWL_RESULT"`);
    for (let i = 0; i < 4; i++) await box.exits(3, "run", "--turns", "1", ...agent.flags);
    expect(titlesOf(box)).toEqual([["Question 1?"], ["Question 2?", "Question 3?", "Question 4?"]]);
  });

  test("a sender that is killed loses nothing", async () => {
    const { box, pawl } = await withTodos(
      0,
      `if [ -e ../sending ]; then ${recorder("sent")}; else touch ../sending; kill -9 $PPID; fi`,
    );
    await pawl.ask({ title: "Still there?" });
    expect((await box.text("notify", "send")).code).toBeNull();
    expect((await pawl.notifySend()).delay).toBe("sending");
    skipMinutes(1);
    await pawl.notifySend();
    expect(titlesOf(box)).toEqual([["Still there?"]]);
  });
});
