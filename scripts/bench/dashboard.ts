import { spawn } from "node:child_process";
import { once } from "node:events";
import { type Browser, chromium, type Page } from "playwright-core";
import { DAY, MINUTE } from "../../src/kernel/duration.ts";
import type { GoalState } from "../../src/kernel/goal-state.ts";
import { startTurn } from "../../src/kernel/transitions/leases.ts";
import { addTodo, dependOn, finishTodo } from "../../src/kernel/transitions/todos.ts";
import { endTurn } from "../../src/kernel/transitions/turn-end.ts";
import { mayRun } from "../../src/operations/present.ts";
import { findProgram } from "../../src/providers/files.ts";
import { openStore } from "../../src/store/open-store.ts";
import { type Figure, limited, median, PAWL, type Rig } from "./rig.ts";

const [GOALS, TODOS, TURNS] = [100, 10_000, 100_000];
const [MOST_MS, MOST_KB] = [1_000, 150];
const LOADS = 7;
const HISTORY_MS = 30 * DAY;

/** Ten turns on each of the next todos, of which every fourth fails. Half of the todos end as done. */
function work(state: GoalState, first: number, count: number, all: number): void {
  const allowed = mayRun(state);
  for (let n = first, last = ""; n < first + count; n++) {
    const todo = addTodo(state, { title: `Move module ${n} to the new API`, priority: n % 5 });
    if (n % 3 === 2 && last) dependOn(state, todo, [last]);
    last = todo.id;
    for (let i = 0; i < TURNS / TODOS; i++) {
      const agent = i % 3 === 0 ? "codex" : "claude";
      const turn = startTurn(state, { ...allowed, role: "work", todo }, { agent, host: agent, leaseMs: MINUTE });
      turn.startedAt = Math.round(state.now - MINUTE - HISTORY_MS * (1 - (n + i / 10) / all));
      turn.usage = { inputTokens: 40_000, outputTokens: 2_000, costUsd: 0.11 };
      const kind = i % 4 === 0 ? "validation_failed" : "validated_progress";
      endTurn(state, turn, kind, "Its check passes, and nothing proven broke.", turn.startedAt + MINUTE / 2);
    }
    if (n < all / 2) finishTodo(state, todo, true);
  }
}

/** The first goal has half of everything, and each has a gate. Turns go through the kernel, and start no host. */
async function fill(rig: Rig): Promise<void> {
  rig.commit({ "README.md": "# A busy month\n" });
  await rig.withPawl(async (pawl) => {
    for (let n = 0; n < GOALS; n++) {
      const { goal } = await pawl.goalAdd({
        id: `g${n}`,
        objective: `Goal ${n}`,
        check: ["npm test", "npm run lint"],
        max_turns: "none",
      });
      await pawl.ask({ goal: goal.id, title: `Question ${n}?`, option: ["this", "that"], no_block: true });
    }
  });
  const store = await openStore(rig.env.PAWL_HOME, undefined);
  const each = TODOS / 2 / GOALS;
  for (let n = 0; n < GOALS; n++) {
    const all = n === 0 ? TODOS / 2 + each : each;
    for (let first = 0; first < all; first += each)
      await store.write(`g${n}`, { role: "owner", agent: null, surface: "library" }, (state) =>
        work(state, first, each, all),
      );
  }
  await store.close();
}

/** From the address to the moment that every one of `ready` is drawn, with an empty cache. */
async function load(browser: Browser, url: string, ready: string[]): Promise<{ ms: number; kb: number }> {
  const page = await browser.newPage({ locale: "zh-CN" });
  const network = await page.context().newCDPSession(page);
  let bytes = 0;
  network.on("Network.loadingFinished", ({ encodedDataLength }) => {
    bytes += encodedDataLength;
  });
  await network.send("Network.enable");
  await page.goto(url, { waitUntil: "commit" });
  const isDrawn = `${JSON.stringify(ready)}.every((css) => document.querySelector(css))`;
  const ms = await page.evaluate<number>(`new Promise(function look(done) {
    requestAnimationFrame(() => (${isDrawn} ? setTimeout(() => done(performance.now())) : look(done)));
  })`);
  await page.waitForTimeout(500);
  await page.close();
  return { ms, kb: bytes / 1_000 };
}

/** From the end of another process's write to the page that shows it. */
async function lag(rig: Rig, page: Page, n: number): Promise<number> {
  await rig.withPawl((pawl) => pawl.goalEdit({ id: "g0", objective: `Changed ${n}` }));
  const began = performance.now();
  await page.evaluate(`new Promise(function look(done) {
    requestAnimationFrame(() => (document.body.textContent.includes("Changed ${n}") ? done() : look(done)));
  })`);
  return performance.now() - began;
}

export async function dashboard(rig: Rig): Promise<Figure[]> {
  const executablePath = findProgram("chromium", process.env.PATH);
  if (!executablePath) throw new Error("This part needs chromium on PATH.");
  await fill(rig);
  const server = spawn(process.execPath, [PAWL, "dashboard", "--port", "0", "--no-open", "--json"], { env: rig.env });
  const browser = await chromium.launch({ executablePath });
  try {
    const { origin, hash } = new URL(JSON.parse(String(await once(server.stdout, "data"))).url);
    const pages: [name: string, path: string, ready: string[]][] = [
      ["Home", "/", [".option", ".goal:nth-child(50)"]],
      ["The largest goal", "/goals/g0", [".option", ".verdict-cell", ".stat"]],
      ["Its board", "/goals/g0/board", [".board section:nth-child(3) .todo", ".board section:nth-child(5) .todo"]],
      ["Its graph", "/goals/g0/graph", [".node"]],
      ["Its oldest turns", "/goals/g0/turns?page=1010", [".track .span"]],
      ["Its cost", "/goals/g0/cost", [".chart rect"]],
    ];
    const figures: Figure[] = [];
    for (const [name, path, ready] of pages) {
      const loads: { ms: number; kb: number }[] = [];
      while (loads.length < LOADS) loads.push(await load(browser, origin + path + hash, ready));
      figures.push(limited(`${name}, usable after`, median(loads.map(({ ms }) => ms)), MOST_MS, " ms"));
      figures.push(limited(`${name}, first load`, Math.max(...loads.map(({ kb }) => kb)), MOST_KB, " KB"));
    }
    const page = await browser.newPage();
    await page.goto(`${origin}/${hash}`);
    await page.waitForSelector(".goal");
    const lags: number[] = [];
    while (lags.length < LOADS) lags.push(await lag(rig, page, lags.length));
    return [...figures, limited("From a write to home, slowest", Math.max(...lags), MOST_MS, " ms")];
  } finally {
    await browser.close();
    if (server.kill()) await once(server, "exit");
  }
}
