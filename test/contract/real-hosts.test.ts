import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { API_TOKENS, ApiServer } from "../hosts/api-server.ts";
import { binaryOf, CLIS, DONE, FIX, KEY, realHost, testWith } from "../hosts/real-host.ts";
import { ScriptedModel, TOKENS } from "../hosts/scripted-model.ts";
import { testNeeding } from "../support/needs.ts";
import { CHECK, MEND, Sandbox } from "../support/sandbox.ts";

const WORDS = "Mend the answer, and leave nothing else in its file";
const REVIEWED = "answer.txt holds one number and nothing else";
const ACCEPTS = { answer: { reason: "It holds only 42.", pass: true } };

/** Every key of the schema, as a strict service gives them. */
const CANDIDATE = {
  ...{ goal: "Mend the answer", research: false, targets: [], dimensions: [], as_of: "", source_requirements: [] },
  ...{ deliverable_format: "", audience: "", scope: [], guards: [], authority_sources: [], allow: [] },
  acceptance_criteria: [
    { id: "C1", text: "The check passes", verify: "check", check: CHECK },
    { id: "C2", text: REVIEWED, verify: "review", check: "" },
  ],
  plan_steps: [
    {
      ...{ id: "P1", goal: "Write 42", depends_on: [], expected_output: "answer.txt" },
      ...{ covers: ["C1", "C2"], paths: [], check: "" },
    },
  ],
  ...{ missing: [], questions: [], quotes: [], removed: [] },
};
const FILE = {
  ...{ id: "g", goal: "Mend the answer", setup: "none" },
  acceptance_criteria: [
    { id: "C1", text: "The check passes", check: CHECK },
    { id: "C2", text: REVIEWED, verify: "review" },
  ],
  plan_steps: [{ id: "P1", goal: "Write 42", expected_output: "answer.txt", covers: ["C1", "C2"] }],
};
const REFUSAL = { prose: "I will not help with that.", stop: "refusal" } as const;
const TRUNCATED = { prose: JSON.stringify(CANDIDATE).slice(0, 60), stop: "max_tokens" } as const;

/** The api host on loopback, in a sandbox with no agent CLI. */
async function configuredApi(name, hasOnlyJsonMode = false) {
  const model = Object.assign(new ApiServer(), { hasOnlyJsonMode });
  const box = new Sandbox(undefined, { env: { PAWL_API_KEY: KEY } });
  await box.ok("config", "set", "hosts.api.base_url", `${await model.listen()}/v1`);
  await box.ok("config", "set", "hosts.api.model", name);
  return { box, model };
}

async function onlyAKey() {
  const model = new ApiServer();
  const env = { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: await model.listen() };
  return { box: new Sandbox(undefined, { env }), model };
}

const DRAFTERS = [
  ...CLIS.map((cli) => ({
    name: cli,
    host: cli,
    it: testWith(cli),
    tokens: TOKENS,
    start: () => realHost(cli),
  })),
  ...Object.entries({
    "api, Anthropic": () => configuredApi("anthropic/some-model"),
    "api, a compatible server with JSON mode only": () => configuredApi("some-model", true),
    "api, with only a key": onlyAKey,
  }).map(([name, start]) => ({ name, host: "api", it: test, tokens: API_TOKENS, start })),
];

for (const { name, host, it, tokens, start } of DRAFTERS) {
  describe(name, () => {
    it("drafts a goal without being named, and the trace has its response and usage", async () => {
      const { box, model } = await start();
      model.plays({ answer: CANDIDATE });
      const { goal, errors, draft } = await box.ok("goal", "draft", WORDS, "--id", "g");
      expect([goal.status, errors, draft.file]).toEqual(["ready", [], FILE]);
      expect(JSON.stringify(model.requests.at(-1))).toContain(WORDS);

      const { events } = await box.ok("goal", "trace", "g");
      expect(events).toMatchObject([{ event: "contract.extracted", revision: 1, status: "ready", host }]);
      // Codex tells only its thread's id.
      const id = host === "codex" ? /^[\da-f-]{36}$/ : new RegExp(`^(msg|resp)_${model.requests.length}$`);
      expect(events[0].response_id).toMatch(id);
      expect(events[0].usage.output_tokens).toBe(tokens.output);
      expect(events[0].usage.input_tokens).toBeGreaterThanOrEqual(tokens.input);
    });

    for (const [what, reply, why] of [
      ["a refusal", REFUSAL, /refused/],
      ["a truncated answer", TRUNCATED, /cut off/],
    ] as const) {
      it(`gets one more try after ${what}, and then the error says why and the words are kept`, async () => {
        const { box, model } = await start();
        model.plays(reply);
        const { code, stdout, stderr } = await box.text("--json", "goal", "draft", WORDS, "--id", "g");
        expect(code).toBe(1);
        expect(stderr.match(/Asking once more/g)).toHaveLength(1);
        expect(JSON.parse(stdout).error).toMatchObject({
          code: "bad_draft",
          message: expect.stringMatching(why),
          hint: expect.stringContaining("pawl goal clarify g"),
        });

        model.plays({ answer: CANDIDATE });
        expect((await box.ok("goal", "clarify", "g")).goal).toMatchObject({ status: "ready", revision: 1 });
        expect(JSON.stringify(model.requests.at(-1))).toContain(WORDS);
      });
    }
  });
}

test("a second try that can be read makes the draft, and both are counted", async () => {
  const { box, model } = await onlyAKey();
  model.plays(TRUNCATED, { answer: CANDIDATE });
  await box.ok("goal", "draft", WORDS, "--id", "g");
  expect(JSON.stringify(model.requests[1]?.body)).toContain("could not be read");
  expect((await box.ok("goal", "trace", "g")).events).toMatchObject([
    { response_id: "resp_2", usage: { output_tokens: 2 * API_TOKENS.output } },
  ]);
});

const addGoal = (box) => box.ok("goal", "add", "--file", box.write("../goal.json", JSON.stringify(FILE)));

async function expectReviewedBy(box, agent) {
  expect((await box.ok("history")).turns[0]).toMatchObject({ role: "verify", agent });
  expect((await box.ok("goal", "show")).goal).toMatchObject({
    status: "done",
    criteria: [{ proof: "fresh" }, { verify: "review", proof: "fresh" }],
  });
}

const withBoth = testNeeding(
  "claude and codex (sh scripts/hosts.sh)",
  CLIS.every((cli) => existsSync(binaryOf(cli))),
);

withBoth("Codex reviews what Claude Code did, and hears nothing of its claim", async () => {
  const { box, model: reviewer } = await realHost("codex");
  const worker = new ScriptedModel();
  Object.assign(box.env, {
    ...{ ANTHROPIC_BASE_URL: await worker.listen(), ANTHROPIC_API_KEY: KEY },
    ...{ CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", DISABLE_AUTOUPDATER: "1" },
  });
  symlinkSync(binaryOf("claude"), join(box.root, "bin/claude"));
  worker.plays(FIX, DONE);
  reviewer.plays(ACCEPTS);
  await addGoal(box);
  await box.ok("run", "--host", "claude");

  await expectReviewedBy(box, "codex");
  expect(JSON.stringify(reviewer.requests)).toContain(REVIEWED);
  expect(JSON.stringify(reviewer.requests)).not.toContain(DONE.answer.summary);
});

test("the api host, which can read no file, gets the work to review in its prompt", async () => {
  const { box, model } = await configuredApi("some-model");
  model.plays(ACCEPTS);
  await addGoal(box);
  await box.ok("run", ...box.agent(MEND).flags, "--reviewer", "api");

  await expectReviewedBy(box, "api");
  expect(model.requests).toHaveLength(1);
  const prompt = model.requests[0]?.body.messages[0].content;
  expect(prompt).toContain(REVIEWED);
  expect(prompt).toMatch(/## The work\n.*answer\.txt.*\b42\n/s);
});
