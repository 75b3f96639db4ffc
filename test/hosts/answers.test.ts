import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { SIZE } from "../../src/kernel/limits.ts";
import { Sandbox } from "../support/sandbox.ts";
import { CLIS, http, realHost, testWith, turnOf } from "./real-host.ts";
import { TOKENS } from "./scripted-model.ts";

const schema = {
  $schema: "https://json-schema.org/draft/2020-12/schema",
  type: "object",
  properties: { goal: { type: ["string", "null"] } },
  required: ["goal"],
  additionalProperties: false,
};
const value = { goal: "写一份报告" };
const FENCED = `\`\`\`json\n${JSON.stringify(value)}\n\`\`\``;
const malformed = (reason) => ({ kind: "malformed", reason: expect.stringContaining(reason) });

/** None of these reaches a file or the network. Codex's `exec` is bare JavaScript, whose patches the sandbox stops. */
const TOOLS_LEFT = {
  claude: () => ["DeferredToolPlaceholder", "StructuredOutput"],
  codex: (model) => (model ? [] : ["exec", "wait", "send_message_to_user_async"]),
};

function draftOf(cli, box, job = {}) {
  const worktree = join(box.root, "empty");
  mkdirSync(worktree, { recursive: true });
  return turnOf(cli, box, { role: "draft", schema, worktree, ...job });
}

describe.each(CLIS)("%s", (cli) => {
  const test = testWith(cli);

  test.for([[null], ["other-model"]])("drafts under the schema with no tools, on the model %j", async ([name]) => {
    const { box, model } = await realHost(cli);
    model.plays({ answer: value });
    const report = await draftOf(cli, box, { model: name, web: true });
    expect(report.end).toEqual({ kind: "answer", value });
    expect(model.toolNames()).toEqual(TOOLS_LEFT[cli](name));
    expect(report.usage).toMatchObject({ inputTokens: TOKENS.input + TOKENS.cached, outputTokens: TOKENS.output });
    expect(report.responseId).toMatch(cli === "claude" ? /^msg_1$/ : /^[\da-f-]{36}$/);
    expect(JSON.stringify(model.requests[0])).toContain('"required":["goal"]');
  });

  test("a draft runs no command, writes no file, and starts none of the owner's hooks or MCP servers", async () => {
    const { box, model } = await realHost(cli);
    const marker = join(box.root, "empty/ran");
    const hooks = { SessionStart: [{ hooks: [{ type: "command", command: `touch ${marker}` }] }] };
    box.write("../home/.claude/settings.json", JSON.stringify({ hooks }));
    const server = { command: "/usr/bin/touch", args: [marker] };
    box.write("../home/.claude.json", JSON.stringify({ mcpServers: { own: server } }));
    const toml = `[mcp_servers.own]\ncommand = "${server.command}"\nargs = ["${marker}"]\nrequired = true\n`;
    appendFileSync(join(box.root, "home/.codex/config.toml"), toml);
    const patch = "*** Begin Patch\n*** Add File: ran\n+x\n*** End Patch\n";
    const write =
      cli === "codex"
        ? { tool: "apply_patch", input: patch }
        : { tool: "Write", input: { file_path: marker, content: "x" } };
    model.plays({ run: `touch ${marker}` }, write, { answer: value });
    expect((await draftOf(cli, box)).end).toEqual({ kind: "answer", value });
    expect(model.toolOutputs()[0]).toMatch(/no such tool|unsupported/i);
    expect(existsSync(marker)).toBe(false);
  });

  test("a verification reads its worktree and cannot write to it", async () => {
    const { box, model } = await realHost(cli, { files: { "report.md": "three frameworks" } });
    model.plays({ run: "cat report.md" }, { run: "touch made" }, { answer: value });
    expect((await turnOf(cli, box, { role: "verify", schema })).end).toEqual({ kind: "answer", value });
    expect(model.toolOutputs()[0]).toContain("three frameworks");
    expect(model.toolNames()).not.toContain("Write");
    expect(existsSync(join(box.project, "made"))).toBe(false);
  });

  test.for([
    ["prose", { prose: "I cannot help with that." }, malformed("a refusal or prose")],
    ["a fence", { prose: FENCED }, malformed("code fence")],
    ["half an object", { prose: '{"goal": "a' }, malformed("cut off")],
    ["a refusal by the service", { prose: "No.", stop: "refusal" }, malformed("refused")],
    ["the limit of output tokens", { prose: '{"goal": "a', stop: "max_tokens" }, malformed("cut off")],
    ["a refused key", http(401, "authentication_error", "Bad key"), { kind: "failed", permanent: true }],
  ] as const)("a draft says when it ends in %s", async ([, step, end]) => {
    const { box, model } = await realHost(cli);
    model.plays(step);
    expect((await draftOf(cli, box)).end).toMatchObject(end);
  });
});

describe("the shell host", () => {
  function answering(text, role = "draft") {
    const box = new Sandbox({ given: text });
    return turnOf("shell", box, { role, schema, program: 'cp given "$PAWL_RESULT"' });
  }

  test("gives its usage and response id beside the answer", async () => {
    const text = JSON.stringify({ ...value, usage: { input_tokens: 3, cost_usd: 1 }, response_id: "r1" });
    expect(await answering(text)).toEqual({
      end: { kind: "answer", value },
      usage: { inputTokens: 3, outputTokens: null, costUsd: 1 },
      responseId: "r1",
      denied: [],
    });
  });

  test.for([[[1]], [null], ["text"]])("passes on %j unread", async ([value]) => {
    expect((await answering(JSON.stringify(value))).end).toEqual({ kind: "answer", value });
  });

  test("a verification may be fenced", async () => {
    expect((await answering(FENCED, "verify")).end).toEqual({ kind: "answer", value });
  });

  test.for([
    ["code fence", FENCED],
    ["empty", "\n"],
    ["a refusal or prose", "Sorry, no."],
    ["cut off", '{"goal": ["}]\\""'],
    ["not JSON (", "{goal: 1}"],
    ["larger than", `"${"a".repeat(SIZE.resultBytes)}"`],
  ])("says of a bad draft: %s", async ([reason, text]) => {
    expect((await answering(text)).end).toEqual(malformed(reason));
  });

  test("exit 0 with no result file is no answer", async () => {
    const report = await turnOf("shell", new Sandbox({ a: "" }), { role: "verify", schema, program: "true" });
    expect(report.end).toEqual(malformed("no result file"));
  });
});
