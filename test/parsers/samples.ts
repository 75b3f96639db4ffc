import { createHash } from "node:crypto";
import { exportText } from "../../src/formats/export-file.ts";
import { jsonl } from "../import/samples.ts";

export const SCRIPT = `#!/bin/sh
HERE="$(cd "$(dirname "$0")" && pwd)" # ours
export A=$HERE/a B='b c'
for f in tests/*.sh; do sh -c "env X=1 $f \`pwd\`" > log; done
cd $A && . ./lib.sh \\
  || npm test
`;

export const MAKEFILE = `-include a.mk
T := a $(wildcard b*)
T += $(T)
.PHONY: test
test lint: $(T) ; ./t.sh
\t@$(MAKE) -C sub $< \\
\t  all # ours
%.o: %.c
`;

export const MANIFESTS = {
  "package.json": JSON.stringify({
    ...{ name: "@a/b", bin: "b.js", workspaces: ["p/*"], scripts: { pretest: "npm run a", test: "jest", a: "sh a" } },
    ...{ devDependencies: { jest: "^1" }, overrides: { a: { jest: "file:x" } } },
  }),
  "pyproject.toml": `[project]\nname = "a" # b\ndeps = [\n  'pytest',\n]\n[tool.pytest.ini_options]\nx.y = """\n-q"""\n`,
  "setup.cfg": "[metadata]\nname = a\n; b\n[tool:pytest]\naddopts =\n  -q\n",
  "Cargo.toml": `[package]\nname = "a"\n[[test]]\nharness = false\n[patch.crates-io]\nb = { path = "c" }\n`,
  "go.mod": "module a\n\nreplace example.com/testify => ./b\nignore c\n",
  "pom.xml": `<?xml version="1.0"?><project><!-- a --><properties><skipTests/></properties><build><plugins><plugin a="b"><![CDATA[c]]></plugin></plugins></build></project>`,
  "build.gradle": `plugins { id 'java' } // a\ndependencies {\n  implementation("a:b:1")\n}\ntest { exclude '**' }\n`,
  "settings.gradle": `rootProject.name = "a"\ninclude(":b", ':c')\n`,
  "gradle.properties": "# a\norg.gradle.caching=true\nversion=1\n",
};

export const TESTS = {
  "a.test.js": `import a from "a"; // b\n/* c */ test.skip(\`d \${e}\`, { only: true }, () => { a.f = /g/; writeFile('h'); });\n`,
  "test_a.py": `import os # a\n@pytest.mark.skip(reason="b")\ndef test_c():\n    """d"""\n    del os.e\n`,
  "a_test.go": 'package a\n//go:build b\nfunc TestC(t *testing.T) { t.Skip(`d`, "e") }\n',
  "tests/a.rs": `fn a() {} /* b */\n#[cfg(test)]\nmod tests {\n  #[test] #[ignore]\n  fn c() { d(r#"e"#, '}'); }\n}\n`,
  "ATest.java": 'class ATest { @Disabled("a") @Test void b() { /* c */ assumeTrue(false); } }\n',
  "tests/a.bats": '@test "a" {\n  skip # b\n  cp c d > e\n}\n',
};

export const CANDIDATE = {
  quotes: [{ field: "goal", quote: "make them" }],
  questions: [{ question: "Which size?", options: ["small", "large"] }],
};

export const REVIEW = {
  findings: [{ file: "/p/a.js:3", line: 3, severity: "high", category: "bug", summary: "Off by one", detail: "So." }],
  triage: [{ finding: "F-1-1", class: "false positive", reason: "It is meant." }],
  other_files: ["./b.js"],
};

export const EXPLORED = {
  branches: [{ kind: "question", text: "Why?", promise: 0.5 }],
  findings: [{ text: "So.", file: "file:///p/a.md", url: "https://example.com/a", quote: "so", stance: "supports" }],
  dead_end: "none",
};

export const RESULT = JSON.stringify({
  ...{ outcome: "wait", retry_at: "2030-01-01T00:00:00Z", todos: [{ title: "A", paths: ["a"] }], more: { a: 1 } },
  ...{ questions: [{ title: "B?", options: [{ value: "c" }], stakes: "low" }], usage: { cost_usd: 1 } },
});

const tool = { command: "ls" };
export const CLAUDE = [
  jsonl(
    { type: "rate_limit_event", rate_limit_info: { status: "rejected", resetsAt: 1_900_000_000 } },
    { subtype: "api_retry", error: "rate_limit", error_status: 429, attempt: 3, retry_delay_ms: 9_000 },
  ),
  jsonl({
    type: "assistant",
    message: {
      ...{ id: "m", usage: { input_tokens: 1 } },
      content: [
        { type: "text", text: "Hi" },
        { type: "tool_use", name: "Bash", input: tool },
      ],
    },
  }),
  jsonl({
    ...{ type: "result", result: "{}", structured_output: { outcome: "done", more: 1 }, total_cost_usd: 1 },
    ...{ modelUsage: { m: { inputTokens: 1 } }, permission_denials: [{ tool_name: "Bash", tool_input: tool }] },
  }),
  jsonl({ type: "result", is_error: true, subtype: "error", terminal_reason: "other", errors: ["No."] }),
];

const traced = (fields: string) => `2030-01-01T00:00:00Z  INFO a{b=1}: codex_otel.trace_safe: ${fields}\n`;
export const CODEX = [
  jsonl(
    { type: "thread.started", thread_id: "t" },
    ...[tool, { query: "a" }, { changes: [{ path: "a" }] }].map((item) => ({ type: "item.started", item })),
    { type: "item.completed", item: { type: "agent_message", text: '{"outcome":"done"}' } },
    { type: "turn.completed", usage: { input_tokens: 1 } },
  ),
  jsonl({ type: "turn.failed", error: { message: "model a: usage limit, try again at Jan 2nd, 2030 3:04 PM." } }),
  traced('event.kind="response.completed" input_token_count=1') +
    traced("delay=60s") +
    jsonl({ type: "error", message: "Reconnecting... 1/5 (status 429)" }),
];

const update = (sessionUpdate: string, fields: object) =>
  jsonl({ method: "session/update", params: { update: { sessionUpdate, ...fields } } });
export const ACP = [
  update("agent_message_chunk", { content: { text: "Hi" } }) +
    update("tool_call", { toolCallId: "1", kind: "execute", title: "Run ls", rawInput: { ...tool, args: ["a"] } }) +
    update("tool_call_update", { toolCallId: "2", locations: [{ path: "a" }], content: [{ type: "diff" }] }),
  update("usage_update", { cost: { currency: "USD", amount: 1 } }) +
    jsonl({ jsonrpc: "2.0", id: 1, result: { usage: { inputTokens: 1, totalTokens: 2 } } }) +
    `pawl-trace ${jsonl({ used: { input_tokens: 1 }, status: 429, retryAt: 60_000 })}`,
];

export const HOOKS = [
  { session_id: "s", tool_name: "apply_patch", tool_input: { command: "*** Add File: a\n+b" } },
  { tool_name: "mcp__pawl__claim", tool_input: { goal: "g" }, tool_response: [{ text: "turn_0123456789" }] },
].map((event) => JSON.stringify(event));

export let EXPORT = "";
for await (const part of exportText([
  [{ type: "entry", data: { goal: "g", capability: "c", at: 1, entry: { id: "e", kind: "k", data: {} } } }],
]))
  EXPORT += part;

const rows = jsonl({ pawl_backup: 1, format: 1, goals: 0 }, ["settings", { name: "a", value: "1" }]);
export const BACKUP = rows + jsonl({ sha256: createHash("sha256").update(rows).digest("hex") });

export const METRICS = [
  'name;"time (ms)";loss\na;1,5;2e-3\nb;2,5;3\n',
  "# loss\n0.5\n0.25\n",
  JSON.stringify({ results: [{ command: "a", times: [1, 2], exit_codes: [0, 0] }] }),
  jsonl({ step: 1, eval: { loss: 0.5 } }, { step: 2, eval: { loss: 0.25 } }),
];

export const JSONC = '{\n  // Ours\n  "env": { "A": "1" }, /* b */\n  "permissions": { "allow": ["Read",] },\n}\n';

export const TOML = `# Ours\nmodel = "a"\nlist = [\n  [1],\n]\nmcp_servers = { a = { command = 'b' } }\n\n[x."y z"]\nt = """\nc"""\n`;

export const HTML = `<?xml version="1.0"?> <!-- a --><html><style>b</style ><p class="c">&eacute;&#x41;&amp;lt; 1.5<br/><![CDATA[d]]></p></html>`;

export const MARKDOWN = `---\na: b\n---\n> 1. **It** is [1,000.5](https://example.com/a_(b)). ![c](d) \`<e>\` <https://f>\n\n- [x] 中 文\n[g]: h\n~~~\n`;

const USER = "ann";
export const OUTPUT = `\u001b[1;31mFAIL\u001b[0m \u001b]0;a\u0007/home/${USER}/a.js\r\nC:\\Users\\${USER} https://u:p@example.com \\<b> [c](d) \`\`\`\nAuthorization: Bearer eyJabc.def\n-----BEGIN PRIVATE KEY-----\n`;
