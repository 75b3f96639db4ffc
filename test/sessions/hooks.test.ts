import { execFile } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openSqliteFile } from "../../src/store/sqlite-driver.ts";
import { open } from "../library/open.ts";
import { Sandbox, WRONG_ANSWER } from "../support/sandbox.ts";

function run(box, args, input, env = {}) {
  return new Promise((done) => {
    const options = { cwd: box.project, env: { ...box.env, ...env } };
    const child = execFile(process.execPath, [box.bin, ...args], options, (error, stdout) =>
      done({ code: error?.code ?? 0, stdout }),
    );
    child.stdin.on("error", () => undefined).end(input);
  });
}

async function session(goal = {}) {
  const box = new Sandbox({ ...WRONG_ANSWER, ".gitignore": "build/\n", "src/a.js": "", "docs/a.md": "" });
  const pawl = await open(box);
  await pawl.goalAdd({ objective: "Tidy up", id: "g", scope: ["src/**"], ...goal });
  const { todo } = await pawl.todoAdd({ title: "First" });
  /** The hook's answer, or undefined when it says nothing. */
  const hook = async (name, more = {}, env = {}) => {
    const event = { session_id: "s", prompt_id: "p", cwd: box.project, ...more };
    const { code, stdout } = await run(box, ["hook", name], JSON.stringify(event), env);
    expect(code).toBe(0);
    return stdout === "" ? undefined : JSON.parse(stdout);
  };
  const claim = async (loop, more = {}) => {
    const tool_response = await pawl.todoClaim({ agent: "ann" });
    await hook("post-tool-use", {
      tool_name: "mcp__plugin_pawl_pawl__claim",
      tool_input: { loop },
      tool_response,
      ...more,
    });
    return tool_response;
  };
  const denial = async (tool_name, tool_input, more = {}) =>
    (await hook("pre-tool-use", { tool_name, tool_input, ...more }))?.hookSpecificOutput.permissionDecisionReason;
  return { box, pawl, todo, hook, claim, denial };
}

test("a session starts with the goal, the handoff and what waits, and with nothing where there is no goal", async () => {
  const { box, pawl, todo, hook, claim } = await session();
  await pawl.refreshState({ next_action: "Mind the\n\u001b[31mparser" });
  await pawl.ask({ title: "Which?", no_block: true });
  const context = async (more) => (await hook("session-start", more))?.hookSpecificOutput.additionalContext;
  expect((await context()).split("\n").slice(1)).toEqual([
    "Goal g: Tidy up",
    "  eligible: A todo is ready. Todos: 1 open.",
    "  Handoff: Mind the parser",
    "  1 card waits for the owner.",
  ]);
  await claim(false);
  expect(await context({ source: "compact" })).toContain(`This session holds ${todo.id}: First`);
  expect(await context({ cwd: box.root })).toBeUndefined();
});

test("an edit is refused early just where verification would refuse it", async () => {
  const { box, pawl, claim, denial } = await session();
  await pawl.todoAdd({ title: "Theirs", path: ["src/b/**"], priority: 0 });
  await pawl.todoClaim({ agent: "bob" });
  symlinkSync("../docs", join(box.project, "src/link"));
  expect(await denial("Write", { file_path: "docs/a.md" })).toBeUndefined();
  await claim(false);

  const write = (path) => denial("Write", { file_path: join(box.project, path) });
  const patch = (...rows) =>
    denial("apply_patch", { command: ["*** Begin Patch", ...rows, "*** End Patch"].join("\n") });
  const refusals = await Promise.all([
    write("docs/new/说明.md"),
    write("src/link/a.md"),
    write("src/b/x.js"),
    denial("Edit", { file_path: "../check.sh" }, { cwd: join(box.project, "src") }),
    patch("*** Update File: src/a.js", "*** Move to: a.js"),
  ]);
  expect(refusals.map((reason) => /(scope \(src\/\*\*\)|leased to bob): (\S+)\./.exec(reason)?.[2])).toEqual([
    "docs/new/说明.md",
    "docs/a.md",
    "src/b/x.js",
    "check.sh",
    "a.js",
  ]);
  const allowed = await Promise.all([
    write("src/new/c.js"),
    write("build/out.js"),
    write("../plan.md"),
    patch("*** Add File: src/c.js", "+*** Delete File: check.sh"),
    denial("Read", { file_path: "docs/a.md" }),
    denial("Write", { file_path: "docs/a.md" }, { session_id: "another" }),
  ]);
  expect(allowed.filter(Boolean)).toEqual([]);
});

test("a tool call renews the lease of a claim that the session made in its shell", async () => {
  const { box, pawl, hook, denial } = await session();
  const { stdout } = await box.text("todo", "claim", "--agent", "ann");
  await hook("post-tool-use", {
    tool_name: "Bash",
    tool_input: { command: "pawl todo claim" },
    tool_response: { stdout },
  });
  box.skipMinutes(20);
  await denial("Bash", { command: "npm test" });
  const [{ expires_at, started_at }] = (await pawl.history()).turns;
  expect(Date.parse(expires_at) - Date.parse(started_at)).toBeGreaterThanOrEqual(50 * 60_000);
  expect(await hook("stop")).toBeUndefined();
});

test("the stop hook holds only the session that joined, lets go at a gate, and says so once", async () => {
  const { pawl, todo, hook, claim } = await session();
  await claim(true);
  expect(await hook("stop", { session_id: "another" })).toBeUndefined();
  expect(await hook("stop", {}, { PAWL_TURN: "turn_1" })).toBeUndefined();
  expect(await hook("stop")).toEqual({
    decision: "block",
    reason: expect.stringContaining(`You still hold ${todo.id}`),
  });
  const { gate } = await pawl.ask({ title: "Go on?", agent: "ann" });
  expect(await hook("stop")).toEqual({ systemMessage: expect.stringMatching(/Go on\?.*pawl inbox$/) });
  expect(await hook("stop")).toBeUndefined();
  await pawl.inboxAnswer({ gate: gate.id, value: "approve" });
  expect((await hook("stop")).reason).toContain("Answered: Go on? → approve");
});

test("a detach holds against the model's next claim, until the person speaks again", async () => {
  const { box, pawl, hook, claim, denial } = await session();
  for (const title of ["Second", "Third"]) await pawl.todoAdd({ title });
  await claim(true, { prompt_id: "earlier" });
  await denial("Bash", { command: "ls" });
  const elsewhere = await open(box, { cwd: box.root });
  expect((await elsewhere.detach()).sessions).toEqual([]);
  const unreachable = { PAWL_DATABASE_URL: "nonsense" };
  expect((await run(box, ["detach"], "", unreachable)).stdout).toContain("Detached ann from g");
  await claim(true);
  const inShell = await open(box, { env: { CLAUDE_CODE_SESSION_ID: "s" } });
  await expect(inShell.join({ agent: "ann", session: "s" })).rejects.toThrow("has been detached");
  expect(await denial("Write", { file_path: "docs/a.md" })).toBeUndefined();
  expect(await hook("stop")).toBeUndefined();
  await claim(true, { prompt_id: "next" });
  expect((await hook("stop")).decision).toBe("block");
});

test("join and detach take the session from the host's shell", async () => {
  const { box, pawl, hook, denial } = await session();
  const [claude, codex] = [{ CLAUDE_CODE_SESSION_ID: "s" }, { CODEX_THREAD_ID: "t" }];
  for (const env of [claude, codex]) await (await open(box, { env })).join({ agent: "ann" });
  await (await open(box, { env: codex })).detach();
  expect(await hook("stop", { session_id: "t" })).toBeUndefined();
  expect((await hook("stop")).reason).toContain("(First) is ready");
  await pawl.todoClaim({ agent: "ann" });
  expect(await denial("Write", { file_path: "docs/a.md" })).toContain("outside the scope");
  await expect(pawl.join({ agent: "ann" })).rejects.toThrow("No session is named");
});

test("a hook that fails blocks nothing", async () => {
  const { box, claim } = await session();
  await claim(true);
  const event = JSON.stringify({ session_id: "s", tool_name: "Write", tool_input: { file_path: "docs/a.md" } });
  const runs = await Promise.all([
    ...["", "{", "null", '{"session_id":{},"tool_input":7}'].map((input) => run(box, ["hook", "stop"], input)),
    run(box, ["hook", "pre-tool-use"], event, { PAWL_HOME: "/dev/null/x" }),
    run(box, ["hook", "later-event"], event),
    run(box, ["-C", "/nowhere", "hook", "stop"], event),
    run(box, ["hook", "stop", "--later-flag"], event),
  ]);
  box.write("../data/pawl.db", "not a database".repeat(500));
  box.write("../data/pawl.db-wal", "");
  runs.push(await run(box, ["hook", "stop"], event));
  expect(runs.map(({ code, stdout }) => `${code}${stdout}`).join("")).toBe("000001110");
});

test("a heartbeat's prompt is short, and its first command ends it when no turn may run", async () => {
  const { box, pawl } = await session();
  const { prompt } = await pawl.heartbeat({ agent: "night shift" });
  expect(prompt.length).toBeLessThan(1_100);
  const [, first] = /\((pawl .*?)\)\. If should-run says no, end at once/.exec(prompt);
  const exitOf = () =>
    new Promise((done) => execFile("sh", ["-c", first], { env: box.env, cwd: box.root }).on("exit", done));
  expect(await exitOf()).toBe(0);
  await pawl.goalPause();
  expect(await exitOf()).toBe(3);
});

test("a session answers for each lease that it took, and for none of another's", async () => {
  const { pawl, hook, claim, denial } = await session();
  await pawl.todoAdd({ title: "Second" });
  const [first, second] = [await claim(true), await claim(true)];
  await pawl.todoComplete({ todo: second.todo.id, agent: "ann", evidence: "Done" });
  expect(await denial("Write", { file_path: "docs/a.md" })).toContain("outside the scope");
  await pawl.todoAdd({ title: "Third" });
  await claim(true);
  await pawl.join({ session: "other", agent: "ann" });
  expect((await hook("stop", { session_id: "other" })).systemMessage).toContain("is leased");

  const again = { tool_name: "mcp__pawl__claim", tool_input: { loop: true }, tool_response: first };
  await hook("post-tool-use", { ...again, session_id: "cleared" });
  expect((await hook("stop", { session_id: "cleared" })).reason).toContain(`You still hold ${first.todo.id}`);
});

test("a session that joins a goal with no todo is sent to plan", async () => {
  const { pawl, hook } = await session();
  await pawl.goalAdd({ objective: "New", id: "h", check: ["true"] });
  const event = { tool_name: "mcp__pawl__claim", tool_input: { loop: true, goal: "h" }, tool_response: "Nothing" };
  await hook("post-tool-use", event, { PAWL_AGENT: "ann" });
  expect((await hook("stop")).reason).toContain("The goal has no todo yet. Add the next steps");
});

test("a hook gives up on a store that stays locked", async () => {
  const { box, claim, denial } = await session();
  await claim(true);
  const file = openSqliteFile(join(box.env.PAWL_HOME, "pawl.db"));
  file.exec("begin immediate");
  // A hook that waited as long as other commands do would get the lock, and refuse.
  const timer = setTimeout(() => file.exec("rollback"), 25_000);
  const refusal = await denial("Write", { file_path: "docs/a.md" });
  clearTimeout(timer);
  file.close();
  expect(refusal).toBeUndefined();
});
