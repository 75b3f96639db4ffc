import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { isOwnHost, Tokens } from "../../src/server/access.ts";
import { ACTIONS, READS } from "../../src/server/routes.ts";
import { open, skipMinutes } from "../library/open.ts";
import { CHECK, eventually, MEND, Sandbox } from "../support/sandbox.ts";
import { serving } from "./rig.ts";

async function withGoal() {
  const box = new Sandbox();
  const pawl = await open(box);
  await pawl.goalAdd({ objective: "Tidy", id: "g" });
  return { box, pawl, server: await serving(box) };
}

const ACTION_PATHS = Object.keys(ACTIONS).map((verb) => `/api/actions/${verb.replace(" ", "-")}`);

test("every call and the stream need a token, and the read-only one changes nothing", async () => {
  const { pawl, server } = await withGoal();
  const reads = [...Object.keys(READS), "events", "session", "nothing"].map(
    (path) => `/api/${path.replace(/:\w+/g, "g")}`,
  );
  for (const path of [...reads, ...ACTION_PATHS, "/api/ticket"]) {
    for (const authorization of [undefined, "Bearer", `Bearer ${server.token.slice(1)}`, `Basic ${server.token}`]) {
      const method = reads.includes(path) ? "GET" : "POST";
      const answer = await server.send(`${path}?token=${server.token}`, { method, headers: { authorization } });
      expect([path, answer.status, answer.error.code]).toEqual([path, 401, "bad_token"]);
    }
  }
  const headers = { authorization: `Bearer ${server.readToken}` };
  const { versions } = await server.send("/api/goals/g", { headers });
  for (const path of ACTION_PATHS) {
    const body = JSON.stringify({ goal: "g", seen: versions.quota });
    expect(await server.send(path, { method: "POST", headers, body })).toMatchObject({
      status: 403,
      error: { code: "read_only" },
    });
  }
  expect((await server.send("/api/session", { headers })).access).toBe("read");
  expect((await pawl.quotaStatus()).quota.compute).toBe(1);
  expect(await server.get("status")).toEqual(await pawl.status({ all_projects: true }));
});

test("a foreign Host or Origin is refused, for the page too, and nothing is shared with another origin", async () => {
  const { server } = await withGoal();
  for (const path of ["/", "/api/status"]) {
    for (const host of ["other.invalid", `127.0.0.1.other.invalid:${server.port}`, "localhost.invalid", "192.0.2.1"])
      expect(await server.send(path, { headers: { host } })).toMatchObject({
        status: 403,
        error: { code: "bad_host" },
      });
    for (const origin of ["http://other.invalid", "null", "http://127.0.0.1:1", `${server.origin}.invalid`])
      expect(await server.send(path, { headers: { origin } })).toMatchObject({
        status: 403,
        error: { code: "bad_origin" },
      });
    // As through a tunnel, whose port is another.
    const { status, headers } = await server.send(path, {
      headers: { host: "localhost:9", origin: "http://localhost:9" },
    });
    expect(status).toBe(200);
    expect(headers["content-security-policy"]).toMatch(
      /default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
    );
    expect(headers["content-security-policy"]).not.toContain("unsafe");
    expect(headers).toMatchObject({ "cache-control": "no-store", "referrer-policy": "no-referrer" });
    expect(Object.keys(headers).filter((name) => name.startsWith("access-control"))).toEqual([]);
  }
});

test("other addresses and names are answered only where the owner said so", () => {
  const hosts = ["[::1]:80", "192.0.2.1:7295", "[2001:db8::1]", "Box.Example:443", "other.example", "a@localhost", ""];
  const taken = (given) => hosts.filter((host) => isOwnHost(host, { names: [], takesAddresses: false, ...given }));
  expect(taken({})).toEqual(["[::1]:80"]);
  expect(taken({ takesAddresses: true })).toEqual(hosts.slice(0, 3));
  expect(taken({ names: ["box.example"] })).toEqual(["[::1]:80", "Box.Example:443"]);
});

test("a bad request, an unknown id and a large body each get a code, a message and a next step", async () => {
  const { server } = await withGoal();
  const post = (body, headers = {}) => server.send("/api/actions/todo-add", { method: "POST", body, headers });
  const seen = (await server.get("goals/g")).versions.contract;
  const answers = [
    [await server.send("/api/goals/h"), 404, "unknown_goal"],
    [await server.send("/api/turns/turn_x/files/output"), 404, "unknown_turn"],
    [await server.send("/api/gates/..%2F..%2Fpawl.db"), 404, "unknown_gate"],
    [await server.send("/api/todos/%E0%A4"), 404, "unknown_todo"],
    [await server.send("/api/nothing"), 404, "unknown_route"],
    [await server.send("/assets/..%2F..%2Fcli.js"), 404, "unknown_route"],
    [await server.act("goal-cancel", { goal: "g", seen }), 404, "unknown_route"],
    [await server.send("/api/goals?page=0"), 400, "bad_value"],
    [await server.send("/api/goals?pages=1"), 400, "unknown_flag"],
    [await server.send("/api/goals/%00"), 400, "bad_value"],
    [await server.send("/api/search"), 400, "missing_value"],
    [await server.act("inbox-undo", { gate: { toString: 1 }, seen }), 400, "bad_value"],
    [await post("{"), 400, "bad_usage"],
    [await post("[]"), 400, "bad_usage"],
    [await post('{"goal":"g","title":"Sweep"}'), 400, "missing_value"],
    [await post(JSON.stringify({ goal: "g", seen, title: "Sweep", agent: "me" })), 400, "bad_usage"],
    [await post(JSON.stringify({ goal: "g", seen, title: "Sweep", priority: 9 })), 400, "bad_value"],
    [await post(" ".repeat(140_000)), 413, "too_large"],
    [await post(" ".repeat(140_000), { "transfer-encoding": "chunked" }), 413, "too_large"],
  ];
  const error = (code) => ({ code, message: expect.stringMatching(/\w/), hint: expect.stringMatching(/\w/) });
  for (const [answer, status, code] of answers) expect(answer).toMatchObject({ status, ok: false, error: error(code) });
  expect((await server.get("goals/g")).goal.todos.open).toBe(0);
  const chinese = await server.send("/api/goals/h", { headers: { "accept-language": "zh-CN,zh;q=0.9" } });
  expect(chinese.error.message).toContain("没有目标");
});

test("a port that is in use is named, and Ctrl-C ends a dashboard that has a listener", async () => {
  const { box, server } = await withGoal();
  const taken = createServer().listen(0, "127.0.0.1");
  await once(taken, "listening");
  onTestFinished(() => void taken.close());
  const { port } = taken.address();
  const { error } = await box.exits(1, "dashboard", "--port", String(port), "--no-open");
  expect(error).toMatchObject({ code: "port_in_use", message: expect.stringContaining(String(port)) });
  expect((await box.exits(2, "dashboard", "--listen", "anywhere")).error.code).toBe("bad_value");
  await server.events();
  const { code, stdout } = await server.stop();
  expect([code, stdout.trim().split("\n").length]).toEqual([0, 1]);
});

test("with no port named, it takes another when the usual one is in use", async () => {
  // If another program has that port already, it is just as taken.
  const taken = createServer().listen(7295, "127.0.0.1");
  await once(taken, "listening").catch(() => undefined);
  onTestFinished(() => void taken.close());
  const server = await serving(new Sandbox(), ["--no-open"]);
  expect(server.port).not.toBe("7295");
  expect((await server.send("/api/session")).access).toBe("owner");
  expect((await server.stop()).stderr).toContain("The port 7295 is in use, so the dashboard takes another.");
});

test("no agent can start it, and no file, host or browser's argument is given its token", async () => {
  const box = new Sandbox();
  const browser = box.program("browser", `echo "$1" > '${box.root}/next'; mv '${box.root}/next' '${box.root}/opened'`);
  const server = await serving(box, ["--port", "0"], { BROWSER: browser });
  const start = "pawl dashboard --port 0 --no-open --json";
  const agent = box.agent(
    `env; ps -eo args; ${start} > "$ROOT/own"; env -i PATH="$PATH" PAWL_HOME="$PAWL_HOME" ${start} >> "$ROOT/own"; ${MEND}`,
  );
  await box.ok("run", "Mend", "--check", CHECK, ...agent.flags);
  expect(box.read("../own").match(/"code":"owner_only"/g)).toHaveLength(2);
  for (const flags of [
    ["--agent", "me"],
    ["--consumer", "ai"],
  ])
    expect((await box.exits(1, "dashboard", "--port", "0", "--no-open", ...flags)).error.code).toBe("owner_only");

  const files = fs.readdirSync(box.root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const all = files.map(({ parentPath, name }) => fs.readFileSync(join(parentPath, name), "latin1"));
  expect(all.some((text) => text.includes("PAWL_TURN=turn_"))).toBe(true);
  expect(
    [...all, server.process.output.stderr].filter(
      (text) => text.includes(server.token) || text.includes(server.readToken),
    ),
  ).toEqual([]);

  const ticket = (await eventually("the browser", () => box.read("../opened"))).trim().split("#ticket=")[1];
  const headers = { authorization: `Bearer ${ticket}` };
  expect((await server.send("/api/status", { headers })).status).toBe(401);
  expect((await server.send("/api/ticket", { method: "POST", headers })).token).toBe(server.token);
  expect((await server.send("/api/ticket", { method: "POST", headers })).status).toBe(401);
  expect((await server.stop()).stderr).toContain("ticket was used twice");
});

test("a ticket that no browser has used runs out", () => {
  const tokens = new Tokens(() => undefined);
  const ticket = tokens.newTicket();
  skipMinutes(3);
  expect(tokens.redeem(ticket)).toBeUndefined();
});
