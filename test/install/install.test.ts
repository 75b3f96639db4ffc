import fs from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { BUILT_IN } from "../../src/capabilities/built-in.ts";
import { serving } from "../dashboard/rig.ts";
import { read } from "../docs/pages.ts";
import { borrowModules, copyCheckout, tool } from "../support/checkout-copy.ts";
import { CHECK, kindsOf, MEND, REPO, Sandbox } from "../support/sandbox.ts";

const INSTALL = ["install", "--prefer-offline", "--no-audit", "--no-fund"];
const SLOW = { timeout: 900_000 };

const CONSUMER = `
import { openPawl, PawlError } from "pawl";
import { route } from "pawl/attention";
import { defineCapability } from "pawl/capability";

const counter = defineCapability<number>({ name: "counter", summary: "Count", step: ({ data }) => ({ data: data + 1 }) });
// @ts-expect-error Its data is a number.
defineCapability<number>({ ...counter, step: () => ({ data: "one" }) });

const pawl = await openPawl();
const { goal } = await pawl.goalAdd({ objective: "From a program", id: "lib" });
const { todo } = await pawl.todoAdd({ goal: goal.id, title: "写文档", priority: 1 });
const title: string = todo.title;
// @ts-expect-error A todo needs a title.
const refused = await pawl.todoAdd({ goal: goal.id }).catch((error) => error instanceof PawlError && error.exitCode);
// @ts-expect-error An answer has only the keys that its command prints.
todo.no_such_key;
await pawl.report({ id: goal.id });
await pawl.close();
const asked: string | undefined = route([{ id: "a", title }], { consumer: "human" }).shown[0]?.headline;
console.log(JSON.stringify({ title: asked, refused }));
`;

async function succeeds(...call: Parameters<typeof tool>) {
  const { code, output } = await tool(...call);
  expect(code, output).toBe(0);
  return output;
}

async function installInto(box, source) {
  box.write("../app/package.json", '{ "private": true, "type": "module" }');
  const app = join(box.root, "app");
  await succeeds(app, "npm", [...INSTALL, source]);
  return app;
}

async function doesTheMainJob(box, bin) {
  box.bin = bin;
  box.program("pawl", `exec '${bin}' "$@"`);
  const { version } = JSON.parse(fs.readFileSync(join(REPO, "package.json"), "utf8"));
  expect(await succeeds(box.project, bin, ["--version"], box.env)).toContain(version);
  const run = await box.ok("run", "Mend the answer", "--id", "g", "--check", CHECK, ...box.agent(MEND).flags);
  expect(kindsOf(run)).toEqual(["validated_completion"]);
  await box.ok("goal", "land", "g");
  expect(box.read("answer.txt")).toBe("42\n");

  const server = await serving(box);
  const assets = (await server.send("/goals/g")).text.match(/\/assets\/[\w.-]+/g);
  expect(assets.map((path) => path.split(".").at(-1))).toEqual(expect.arrayContaining(["js", "css"]));
  for (const path of assets) expect((await server.send(path)).status).toBe(200);
  expect((await server.get("goals/g/diff")).rows).toMatchObject([{ path: "answer.txt" }]);
  expect(box.read((await box.ok("report")).file)).toContain("Mend the answer");
}

test(
  "a packed Pawl does the main job as a global command, runs its examples, and is a typed library",
  SLOW,
  async () => {
    const box = new Sandbox();
    const source = borrowModules(copyCheckout(join(box.root, "source")));
    // The other test builds from nothing.
    fs.cpSync(join(REPO, "dist"), join(source, "dist"), { recursive: true });
    const prefix = join(box.root, "global");
    const quietly = { npm_config_prefer_offline: "true", npm_config_audit: "false", npm_config_fund: "false" };
    const [fromReadme] = /^npm install -g .*/m.exec(read("README.md"));
    expect(read("README.zh-CN.md")).toContain(fromReadme.split("#")[0]);
    await succeeds(source, "sh", ["-c", fromReadme], { ...quietly, npm_config_prefix: prefix });
    fs.rmSync(source, { recursive: true });
    await doesTheMainJob(box, join(prefix, "bin/pawl"));

    const app = dirname(box.write("../app/package.json", '{ "private": true, "type": "module" }'));
    fs.mkdirSync(join(app, "node_modules"));
    fs.symlinkSync(join(prefix, "lib/node_modules/pawl"), join(app, "node_modules/pawl"));
    for (const pack of Object.keys(BUILT_IN).filter((name) => name !== "evolve")) {
      const example = join(app, "node_modules/pawl/examples", pack, "run.mjs");
      expect(await succeeds(app, process.execPath, [example], box.env)).toContain(`$ pawl ${pack} `);
    }
    box.write("../app/consumer.ts", CONSUMER);
    const strictly = ["--strict", "--module", "nodenext", "--target", "es2023", "consumer.ts"];
    await succeeds(app, join(REPO, "node_modules/.bin/tsc"), strictly);
    const said = await succeeds(box.project, process.execPath, [join(app, "consumer.js")], box.env);
    expect(JSON.parse(said)).toEqual({ title: "写文档", refused: 2 });
    expect((await box.ok("todo", "list", "--goal", "lib")).todos).toMatchObject([{ title: "写文档" }]);
  },
);

test("Pawl builds itself when installed from a git URL, and does the main job", SLOW, async () => {
  const box = new Sandbox();
  const source = copyCheckout(join(box.root, "source"));
  box.git("-C", source, "init", "-q");
  box.git("-C", source, "add", "-A");
  box.git("-C", source, "commit", "-q", "-m", "pawl");
  const app = await installInto(box, `git+file://${source}`);
  fs.rmSync(source, { recursive: true });
  await doesTheMainJob(box, join(app, "node_modules/.bin/pawl"));
});
