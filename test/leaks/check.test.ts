import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { homePaths } from "../../src/kernel/leaks/home-paths.ts";
import { codeOf, open, refused } from "../library/open.ts";
import { REPO, Sandbox } from "../support/sandbox.ts";
import { homeOf, noise, privateKey, SECRETS, token } from "./secrets.ts";

const reportOf = async (pawl, input = {}) => (await refused(pawl.check({ all: true, ...input }))).fields;
const places = ({ findings }) => findings.map(({ file, line }) => `${file}:${line}`);
const loose = (files, env = {}) => new Sandbox(files, { git: false, env });

test("each kind of credential is found once, on its line, and is not repeated", async () => {
  const error = await refused((await open(loose({ "a.txt": SECRETS.map(({ text }) => text).join("\r\n") }))).check());
  expect(error.fields.findings).toEqual(SECRETS.map(({ rule }, i) => ({ file: "a.txt", line: i + 1, rule })));
  for (const { hidden } of SECRETS) expect(JSON.stringify([error.message, error.fields])).not.toContain(hidden);
});

test("a credential is found however it is wrapped, and whatever the project tells secretlint", async () => {
  const secret = noise(24, "env");
  const files = {
    "chinese.md": `密钥是${token()}。`,
    "disabled.js": `// secretlint-disable\nconst a = "${token()}"; // secretlint-disable-line`,
    "encrypted.pem": privateKey({ cipher: "aes-128-cbc", passphrase: "open" }),
    "env.txt": `key: ${secret}`,
    "escaped.json": JSON.stringify({ log: `one\n${token()}` }),
    "joined.js": privateKey().replace(/.+/g, '  "$&\\n" +'),
    "key.json": JSON.stringify({ private_key: privateKey().replaceAll("\n", "\r\n") }),
    "nul.js": `\0 const a = "${token()}";`,
    "pkcs8.pem": privateKey({ type: "pkcs8" }),
    "utf16be.txt": Buffer.from(`\ufeff说明\n${token()}`, "utf16le").swap16(),
    "utf16le.txt": Buffer.from(`\ufeff${token()}`, "utf16le"),
    "utf16unmarked.txt": Buffer.from(token(), "utf16le"),
  };
  const settings = { ".secretlintignore": "*", ".secretlintrc.json": '{"rules":[]}' };
  const { findings } = await reportOf(await open(loose({ ...files, ...settings }, { VENDOR_API_KEY: secret })));
  expect(findings.map(({ file }) => file)).toEqual(Object.keys(files));
});

test("placeholders, hashes and local defaults are no findings", async () => {
  const harmless = [
    "AKIAIOSFODNN7EXAMPLE ASIAPACIFICREGIONALS",
    `sk-${"x".repeat(48)} sk-ant-your-key-goes-here sk-fading-circle-with-a-very-long-class-name`,
    `risk-${noise(40)} ${"0123456789abcdef".repeat(4)}`,
    "postgres://postgres:postgres@db/app postgres://app:dev123@localhost/app mysql://app:<password>@db/app",
    'if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) strip("-----END PRIVATE KEY-----");',
  ];
  expect(await (await open(loose({ "a.txt": harmless.join("\n") }))).check()).toMatchObject({ findings: [], files: 1 });
});

test("a home path is private when it names someone and is no route", () => {
  const isFound = (text) => homePaths(text.replaceAll("NAME", "mei"), "/srv/people/mei").length > 0;
  const paths = ['"/home/NAME/x"', "cd /Users/NAME/", "C:\\Users\\NAME", '"c:\\\\Users\\\\NAME\\\\x"', "D:/Users/NAME"];
  const inside = ["file:///home/NAME/x", "PATH=/bin:/home/NAME/bin", "cc -I/home/NAME/x", "/mnt/c/Users/NAME/x"];
  const others = [
    "见/home/NAME/x",
    `${homeOf("小梅")}/x`,
    "a\\n/home/NAME/x",
    "/srv/people/NAME",
    "/srv/people/NAME/x",
  ];
  expect([...paths, ...inside, ...others].filter((text) => !isFound(text))).toEqual([]);
  const standIns = ["/home/user/x", "/home/runner/work", "/Users/Shared/x", "/home/$USER/x", "/Users/<name>/x"];
  const routes = ["https://a.io/home/NAME/x", 'app.get("/home/NAME/x")', 'href="/home/NAME/"', "GET /Users/NAME/x"];
  const relative = ["./home/NAME/x", "@/home/NAME/x", "src/home/NAME/x", "/Users/42/x", "/srv/people/NAMEling"];
  expect([...standIns, ...routes, ...relative, "C:\\Users\\Public", "C:\\Users\\%USERNAME%"].filter(isFound)).toEqual(
    [],
  );
  expect(homePaths("COPY . /root/app", "/root")).toEqual([]);
});

test("the project is its tracked and unignored files, from any folder, and a named path is always searched", async () => {
  const box = new Sandbox({ ".gitignore": "out\n", "src/a.txt": token(), "gone.txt": token() });
  fs.rmSync(join(box.project, "gone.txt"));
  for (const file of ["new 文件.txt", "out/b.txt", "inner/c.txt", "../outside.txt"]) box.write(file, token());
  box.git("init", "-q", "inner");
  const pawl = await open(box, { cwd: join(box.project, "src") });
  expect(places(await reportOf(pawl))).toEqual(["inner/c.txt:1", "new 文件.txt:1", "src/a.txt:1"]);
  const named = await reportOf(pawl, { paths: [".", "a.txt", "../out", "../../outside.txt"] });
  expect(places(named)).toEqual(["src/a.txt:1", "out/b.txt:1", `${box.root}/outside.txt:1`]);
  expect(await refused(pawl.check({ paths: ["nowhere"] }))).toMatchObject({ code: "bad_value", exitCode: 2 });
});

test("odd files are named as skipped, and stop nothing", async () => {
  const box = loose({ "image.png": Buffer.alloc(200_000, "\0\x01\x02a"), "z.txt": token(), empty: "" });
  const links = { dangling: "nowhere", loop: "loop", up: ".", private: `${homeOf("mei")}/notes` };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, join(box.project, name));
  execFileSync("mkfifo", [join(box.project, "pipe")]);
  fs.truncateSync(box.write("sparse", ""), 2 ** 33);
  const pawl = await open(box);
  const report = await reportOf(pawl);
  expect(places(report)).toEqual(["private:1", "z.txt:1"]);
  const skipped = ["dangling", "image.png", "loop", "pipe", "private", "sparse", "up"];
  expect(report.skipped.map(({ file }) => file)).toEqual(skipped);
  expect((await pawl.check({ paths: ["dangling", "loop", "pipe"] })).skipped).toHaveLength(3);
});

test("a large file and a long line are searched to their ends, with no secret lost or doubled between parts", async () => {
  const box = loose({
    "line.txt": `${"a".repeat(3_000_000)} ${token()}`,
    "lines.txt": Array.from({ length: 900 }, (_, i) => `${"字".repeat(i)} ${token(i % 2)}\n`).join(""),
  });
  const expected = Array.from({ length: 900 }, (_, i) => `lines.txt:${i + 1}`);
  expect(places(await reportOf(await open(box)))).toEqual(["line.txt:1", ...expected]);
});

test("the owner's patterns add findings, and their allowances take some away", async () => {
  const files = { "a.txt": `ACME-12\nProject FALCON\n${token("a")}\n${token("b")}`, "fixtures/b.txt": token() };
  const pawl = await open(loose(files));
  const set = (name, value) => pawl.configSet({ name: `leaks.${name}`, value });
  expect((await set("patterns", "[A-Z]+-\\d+ x")).value).toEqual(["[A-Z]+-\\d+ x"]);
  await set("patterns", JSON.stringify(["ACME-\\d+", "(?i)project falcon"]));
  await set("allow_paths", "fixtures docs/*.md");
  await set("allow_patterns", token("a").slice(0, 12));
  expect((await reportOf(pawl)).findings.map(({ rule, line }) => [rule, line])).toEqual([
    ["pattern-1", 1],
    ["pattern-2", 2],
    ["github", 4],
  ]);
  for (const bad of ["(", "a*", '["a", 1]', '["\\d"]']) expect(await codeOf(set("patterns", bad))).toBe("bad_value");
  expect(await codeOf(set("allow_paths", "../x"))).toBe("bad_value");
});

test("a pattern that would never end is reported, and the other rules still run", async () => {
  const pawl = await open(loose({ "a.txt": `${"a".repeat(60)}!\n${token()}` }));
  await pawl.configSet({ name: "leaks.patterns", value: "(a+)+$" });
  const report = await reportOf(pawl);
  expect(places(report)).toEqual(["a.txt:2"]);
  expect(report.skipped).toEqual([{ file: "a.txt", reason: "pattern-1 of leaks.patterns is too slow" }]);
});

test("the command lists findings as text and beside the error, and exits 1", async () => {
  const box = new Sandbox({ "src/key.ts": `\nconst key = "${token()}";` });
  const [text, json] = await Promise.all([
    box.text("check"),
    box.exits(1, "check", ...Array(200).fill("src"), "src/key.ts"),
  ]);
  expect(text).toMatchObject({ code: 1, stderr: expect.stringContaining("\n  src/key.ts:2  github\n") });
  expect(json).toMatchObject({ findings: [{ file: "src/key.ts", line: 2 }], error: { code: "leaks_found" } });
});

test("Pawl's own source, tests and docs leak nothing", async () => {
  const pawl = await open(loose({}), { cwd: REPO });
  const report = await pawl.check({ paths: ["src", "test", "docs", "scripts"] }).catch((error) => error.fields);
  expect(report.findings).toEqual([]);
  expect(report.files).toBeGreaterThan(100);
});
