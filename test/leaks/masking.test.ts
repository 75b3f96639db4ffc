import fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { HOST_LOG, openHostLog } from "../../src/hosts/host-log.ts";
import { SIZE } from "../../src/kernel/limits.ts";
import { quoted } from "../../src/kernel/text.ts";
import { masked, quicklyMasked } from "../../src/providers/masking.ts";
import { OutputBuffer } from "../../src/providers/process/output-buffer.ts";
import { line, plain } from "../../src/views/plain.ts";
import { Sandbox } from "../support/sandbox.ts";
import { homeOf, noise, privateKey, SECRETS, token } from "./secrets.ts";

const KEY = privateKey();
const KEY_LINES = KEY.split("\n").slice(1, -2);
const ENV = { VENDOR_API_KEY: noise(100, "env"), PAWL_DATABASE_URL: `postgres://me:${noise(9, "db")}%21@db/pawl` };

test("every string of a value is masked, once and for all, and the rest is as it was", async () => {
  const hidden = [...SECRETS.map(({ hidden }) => hidden), ...KEY_LINES, ENV.VENDOR_API_KEY, noise(9, "db")];
  const notes = [
    ...SECRETS.map(({ text }) => text),
    KEY,
    JSON.stringify(KEY),
    ENV.VENDOR_API_KEY,
    `${noise(9, "db")}!`,
  ];
  const once = await masked({ end: { notes }, summary: `a ${token()} b`, cost: 1, retry: null }, ENV);
  expect(hidden.filter((part) => JSON.stringify(once).includes(part))).toEqual([]);
  expect(once).toMatchObject({ summary: "a [masked] b", cost: 1, retry: null });
  expect(await masked(once, ENV)).toEqual(once);
});

test("paths, hashes, code, plain words of the environment and Pawl's own words stay", async () => {
  const env = { PGPASSWORD: "postgres", SSH_KEY: `${homeOf("mei")}/.ssh/id`, A_SECRET: "validation_failed" };
  const text = `${env.SSH_KEY} postgres http://localhost:3000/@me API_KEY=process.env.KEY\n${"0123456789abcdef".repeat(4)}`;
  expect(await masked({ text, result_kind: "validation_failed" }, env)).toEqual({ text, result_kind: env.A_SECRET });
});

test("a secret is masked when clipped, coloured, or shown a line at a time", async () => {
  expect(quicklyMasked(quoted(ENV.VENDOR_API_KEY), ENV)).toBe('"[masked]…"');
  expect(plain(quoted(`sk-ant-api03-${noise(95)}`))).toBe('"[masked]…"');
  expect(line(`see ${token()}`, 14)).toBe("see [masked]");
  expect(await masked(token().replace("_", "_\u001b[m\u001b[K"), {})).toBe("[masked]");
  expect(line(KEY_LINES[0])).toBe("[masked]");
});

test("a mask cannot hide a command from the owner who approves it, nor spoil a patch", () => {
  expect(plain(KEY.replace("\n-----END", "\nrm -rf work\n-----END"))).toContain("rm -rf work");
  expect(plain("curl http://a:x$(reboot)@b")).toContain("reboot");
  const patch = "diff --git a/.env b/.env\n+DB_PASSWORD=local-12345\n";
  expect(quicklyMasked(`${patch}-${token()}\n`, {})).toBe(`${patch}-[masked]\n`);
});

test("the gap in a long output leaves no half of a secret", async () => {
  for (let shift = 0; shift < 41; shift++) {
    const output = new OutputBuffer(1_024);
    output.add(Buffer.from(" ".repeat(shift) + `${token()} `.repeat(100) + " ".repeat(shift)));
    expect((await masked(output.text(), {})).replace(/\[masked\]|… \d+ bytes left out …|\s/g, "")).toBe("");
  }
});

async function logOf(folder, chunks) {
  const log = await openHostLog(folder, ENV);
  for (const [chunk, stream = "stdout"] of chunks) log.add(Buffer.from(chunk), stream);
  await log.close();
  return fs.readFileSync(join(folder, HOST_LOG), "utf8");
}

test("the host's log is the same wherever its output is split", async () => {
  const { root } = new Sandbox({}, { git: false });
  const bytes = Buffer.from(`开始 ${token()}\n${KEY}middle\n${ENV.VENDOR_API_KEY}`);
  const property = fc.asyncProperty(fc.array(fc.nat(bytes.length), { maxLength: 40 }), async (cuts) => {
    const starts = [0, ...cuts.sort((a, b) => a - b)];
    const chunks = starts.map((start, i) => [bytes.subarray(start, starts[i + 1])]);
    expect(await logOf(root, chunks)).toBe("开始 [masked]\n[masked]\nmiddle\n[masked]");
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
  const crossed = [[token().slice(0, 9)], ["warning\n", "stderr"], [`${token().slice(9)}\n`]];
  expect(await logOf(root, crossed)).toBe("warning\n[masked]\n");
});

test("a flood with no newline is masked up to the log's limit", async () => {
  const { root } = new Sandbox({}, { git: false });
  const chunk = `${token()} ${"word ".repeat(20)}`.repeat(401);
  const log = await logOf(root, Array(400).fill([chunk]));
  expect(log.length).toBeGreaterThan(SIZE.hostLogBytes / 2);
  expect(log.length).toBeLessThanOrEqual(SIZE.hostLogBytes);
  expect(log.replace(/\[masked\]|word| /g, "").length).toBeLessThan("[masked]".length);
});

test("a secret that the owner types stays out of output, errors and .pawl/, and its command still runs", async () => {
  const box = new Sandbox({ "expected.txt": token() }, { env: { VENDOR_API_KEY: ENV.VENDOR_API_KEY } });
  await box.ok("config", "set", "leaks.patterns", "ACME-\\d+");
  const said = `${token()} $VENDOR_API_KEY ACME-$((6 * 7))`;
  const check = `echo ${said}; test -f done && grep -q ${token()} expected.txt`;
  const agent = box.agent(`echo ${said}; echo ${said} >&2; echo '${KEY}'; touch done`);
  const run = await box.text("run", `Rotate ${token()}`, "--id", "g", "--check", check, ...agent.flags);
  expect(run.code, run.stdout + run.stderr).toBe(0);
  const outputs = await Promise.all([
    box.text("goal", "show"),
    box.text("goal", "show", "--json"),
    box.text("quota", "set", "--compute", ENV.VENDOR_API_KEY, "--debug"),
    box.text("todo", "show", token(), "--json"),
  ]);
  const files = [join(box.project, ".pawl"), box.env.PAWL_HOME]
    .flatMap((folder) => fs.readdirSync(folder, { recursive: true }).map((name) => join(folder, String(name))))
    .filter((path) => /\.pawl\/.*\.(md|json)$|host\.log$|brief\.md$/.test(path));
  expect(files).toHaveLength(5);
  const texts = [run, ...outputs].map(({ stdout, stderr }) => stdout + stderr);
  for (const text of [...texts, ...files.map((path) => box.read(path))]) {
    expect(text).toContain("[masked]");
    for (const secret of [token().slice(4, 24), ENV.VENDOR_API_KEY.slice(0, 20), "ACME-42", KEY_LINES[0]])
      expect(text).not.toContain(secret);
  }
});

test("a project's key, a test database's login, and ids and paths are left as they are", async () => {
  const env = { SONAR_PROJECT_KEY: "payments-service", A_TOKEN: "billing-service" };
  const logins = ["postgres:postgres@localhost", "root:example@mongo", "user:password123@db"];
  const text = `payments-service ${logins.map((login) => `postgres://${login}/test`).join(" ")}`;
  const value = { text, id: env.A_TOKEN, paths: [`src/${env.A_TOKEN}/**`] };
  expect(await masked(value, env)).toEqual(value);
  expect(await masked({ text: env.A_TOKEN, paths: [token()] }, env)).toEqual({ text: "[masked]", paths: ["[masked]"] });
});
