import { type Flood, nested } from "./inputs.ts";

const DEEP = nested('{"a":', "}");
const UNPRINTABLE = '{"toString":1}';
const withOdd = (...texts: string[]) => [DEEP, UNPRINTABLE].flatMap((odd) => texts.map((it) => it.replace("?", odd)));
const task = (matter: string) => `---\nid: JOB-2\ntitle: A\nstatus: Idea\n${matter}\n---\n`;
const TASK = "## Phase 1: Setup\n- [ ] T001 ";

/** Inputs that once ended in a crash, or took time that grew faster than their length. */
export const KEPT: Record<string, (string | Flood)[]> = {
  "a library call's inputs": withOdd('{"n":?}', '{"n":1,"at":?}', '{"n":1,"at":"2h","level":?}'),
  "a glob": [`**/${"*a".repeat(15)}*b`],
  "a channel's address": [["https://example.com/a", "?k=v", ""]],
  "a check's script": [
    `"$(${"a;".repeat(130_000)})"`,
    `A=${"a".repeat(10_000)}\nB=${"$A".repeat(60_000)}`,
    `./*${"a".repeat(70_000)}`,
  ],
  "a check's Makefile": [
    ["test:\n", "a: b\n", ""],
    ["test: ; ", "a/", ""],
  ],
  "a check's package.json": withOdd('{"scripts":{"test":?}}'),
  "a change to package.json": withOdd('{"overrides":?}', '{"bin":"a","name":?}', '{"workspaces":[?]}'),
  "a change to pyproject.toml": [[`[${"a".repeat(500_000)}]\n`, "b=1\n", ""]],
  "a change to setup.cfg": [["a =\n", "\n b\n", ""]],
  "a change to settings.gradle": [["include", " ", "!"]],
  "exported names": [
    ["", "export {\n", ""],
    ["", "/* ", ""],
    ["'", "\\'", ""],
  ],
  "a goal file": [`goal: a\nacceptance_criteria:\n  - id: ${UNPRINTABLE}\n`],
  "a host's result": withOdd('{"outcome":"done","more":?}'),
  "an agent's last message": [
    ["", "\n", "!"],
    ["outcome", ":", "!"],
  ],
  "Claude Code's events": [
    '{"type":"assistant","message":{"content":[null,{"type":"tool_use","input":null}]}}',
    '{"type":"result","is_error":true,"terminal_reason":1,"permission_denials":1}',
    '{"subtype":"api_retry","error":"rate_limit","retry_delay_ms":1e300}',
    ...withOdd('{"subtype":"api_retry","attempt":?}', '{"type":"result","modelUsage":{"m":{"inputTokens":?}}}'),
  ],
  "Codex's events": [
    ...withOdd('{"type":"error","message":?}', '{"type":"item.started","item":{"changes":[{"path":?}]}}'),
    ['{"type":"error","message":"try again at a ', "1", '"}'],
    ['{"type":"error","message":"', "model ", '"}'],
  ],
  "an ACP agent's events": [...withOdd('{"result":{"usage":{"inputTokens":?}}}'), 'pawl-trace {"retryAt":1e300}'],
  "a hook's input": [
    "",
    ...withOdd('{"tool_name":"mcp__pawl__claim","tool_response":?}'),
    ['{"tool_name":"mcp__', "pawl", '"}'],
  ],
  "a checklist": [
    ["- [", " ", "!"],
    ["- [ ] a\n", "<!-- ", ""],
    ["- [ ] a", "b<!---->", ""],
  ],
  "Spec Kit's tasks": [
    ["## Phase 1", ":", "!\n- [ ] T001 a"],
    [`${TASK}a\n- [ ] T`, "1", "_"],
    [`${TASK}[P]`, "*", "!"],
    [`${TASK}[NEEDS CLARIFICATION`, " ", "!"],
    `${TASK}[NEEDS CLARIFICATION: depends on${" ".repeat(20_000_000)}T002]`,
  ],
  "Spec Kit's spec": [
    ["### User Story 1 - Priority", " ", "!"],
    ["### User Story 1 - A\n1. ", "When ", ""],
  ],
  "Backlog.md's task": [
    task(`dependencies: [${UNPRINTABLE}]\nordinal: ${UNPRINTABLE}`),
    ["---\nid: JOB-2\ntitle: A\nstatus: a", "1", "a\n---\n"],
    [task(""), "<!-- AC:BEGIN ", ""],
  ],
  "LoopX's runs": withOdd('{"generated_at":?}'),
  "an export": withOdd(...["type", "data", "sum"].map((key) => `{"pawl_export":1}\n{"${key}":?}`)),
  "a metrics file": withOdd('{"results":[{"command":"a","times":[1],"exit_codes":[?]}]}'),
  "a host's JSONC": [DEEP],
  "a host's TOML": [
    `${"a.".repeat(10_000)}a = 1`,
    ["mcp_servers = { a", " ", "= 1 }"],
    ["a = [\n", `["${"b".repeat(40)}"],\n`, "]"],
  ],
  "an installation's record": [
    `{"launch":{"argv":[],"typed":"","home":null},"folders":[],"files":[{"path":".codex/config.toml","created":true,"kind":"settings","added":[{"kind":"server","path":["a","pawl"],"depth":0,"value":${DEEP}}]}]}`,
  ],
  "a piece's Markdown": [["https://example.com/", ";", "a"]],
  "a destination's reply": ['{"post":{"id":"\\ud800"}}'],
};
