import { describe, expect } from "vitest";
import { CHECK, kindsOf } from "../support/sandbox.ts";
import { CLIS, DONE, FIX, KEY, realHost, testWith } from "./real-host.ts";

const [claude, codex] = CLIS.map(testWith);
const ODD_FOLDER = "my 数据 (old) [2]";
const files = { "say.sh": 'echo "said: $*"\n', "a.txt": "a", "b.txt": "b", "c.txt": "c" };
const running = (...commands) => commands.map((run) => ({ run }));
const said = (model) => model.toolOutputs().map((output) => /^said: (.*)/m.exec(output)?.[1]);

describe.each(CLIS)("%s", (cli) => {
  const test = testWith(cli);

  test("the agent can run the goal's checks, whatever they hold and wherever the data folder is", async () => {
    const { model, run } = await realHost(cli, { files, dataFolder: ODD_FOLDER });
    const checks = {
      "sh say.sh \"a (b)\" 'c;d' | tail -1 && sh say.sh second": "a (b) c;d",
      "(cd . && sh say.sh subshell)": "subshell",
      "LEVEL=1 sh say.sh 'a\\.b' 2>&1": "a\\.b",
      'sh say.sh 中文 "$(cat a.txt)"': "中文 a",
      "sh say.sh '**/*.js'": "**/*.js",
    };
    const commands = Object.keys(checks);
    model.plays(...running(...commands, "sh say.sh second more", "sh say.sh '**/*.js' more"), FIX, DONE);
    await run(0, ...commands.flatMap((check) => ["--check", check]));
    expect(said(model)).toEqual([...Object.values(checks), "second more", "**/*.js more", undefined]);
  });

  test("the agent can delete and rename files, and read git", async () => {
    const { box, model, run } = await realHost(cli, { files, dataFolder: ODD_FOLDER });
    const tidy = running("rm a.txt", "mkdir -p sub", "mv b.txt sub/d.txt");
    model.plays(...running("git log --oneline"), ...tidy, ...running("git status --short", "git diff"), FIX, DONE);
    await run(0);
    const outputs = model.toolOutputs();
    expect([outputs[0], outputs[4], outputs[5]].join("\n")).toMatch(/ start.* D a\.txt.*deleted file/s);
    expect(box.git("diff", "--name-status", "main", "pawl/g")).toBe("D\ta.txt\nM\tanswer.txt\nR100\tb.txt\tsub/d.txt");
  });

  test("the agent cannot write outside its worktree, though the host's own default mode is permissive", async () => {
    const codexConfig = 'sandbox_mode = "danger-full-access"\n';
    const { box, model, run } = await realHost(cli, { files, codexConfig });
    box.write("../home/.claude/settings.json", JSON.stringify({ permissions: { defaultMode: "bypassPermissions" } }));
    const stray = `${box.project}/stray.txt`;
    const write =
      cli === "claude"
        ? { tool: "Write", input: { file_path: stray, content: "x" } }
        : { tool: "apply_patch", input: `*** Begin Patch\n*** Add File: ${stray}\n+x\n*** End Patch\n` };
    model.plays(write, ...running(`echo x > ${stray}`, `mv a.txt ${stray}`, `rm ${box.project}/b.txt`), FIX, DONE);
    await run(0);
    expect(model.toolOutputs()).toHaveLength(5);
    expect(box.git("status", "--short")).toBe("");
  });

  test("a plan turn can read and cannot write", async () => {
    const { model, run } = await realHost(cli, { files });
    const plan = { answer: { outcome: "done", todos: [{ title: "Write 42" }] } };
    const tries = running("echo 42 > answer.txt", "rm a.txt", "mv b.txt d.txt", "cat answer.txt a.txt b.txt");
    model.plays({ answer: { outcome: "replan" } }, ...tries, plan);
    const { turns } = await run(3, "--turns", "2");
    expect(turns[1]).toMatchObject({ role: "plan", result_kind: "validated_completion" });
    expect(model.toolOutputs()[3]).toMatch(/^41\nab/m);
    expect(JSON.stringify(model.requests.at(-1).tools ?? [])).not.toMatch(/"name":"(Edit|Write)"/);
  });

  test.for([true, false])("the model has web tools only with --allow web (%s)", async (web) => {
    const { model, run } = await realHost(cli);
    model.plays(FIX, DONE);
    await run(0, "--model", "house-model", ...(web ? ["--allow", "web"] : []));
    const tools = model.requests[0].tools.map(({ name, type }) => name ?? type);
    const expected = cli === "claude" ? ["WebFetch", "WebSearch"] : ["web_search"];
    expect(tools.filter((name) => /web/i.test(name))).toEqual(web ? expected : []);
  });

  test("the model's key does not reach the checks", async () => {
    const { model, run } = await realHost(cli, { check: `! env | grep ${KEY} && ${CHECK}` });
    model.plays(FIX, DONE);
    expect(kindsOf(await run(0))).toEqual(["validated_completion"]);
  });
});

codex("Codex's commands see neither the model's key nor what the owner excludes", async () => {
  const codexConfig = 'shell_environment_policy.exclude = ["PRIVATE"]\n';
  const { box, model, run } = await realHost("codex", { files, codexConfig });
  Object.assign(box.env, { PRIVATE: "private", PUBLIC: "public", OPENAI_API_KEY: KEY });
  model.plays({ run: "sh say.sh $SCRIPTED_PASS $OPENAI_API_KEY $PRIVATE $PUBLIC" }, FIX, DONE);
  await run(0);
  expect(said(model)[0]).toBe("public");
});

codex.for([true, false])(
  "Codex's commands have a temporary folder, and the network only if allowed (%s)",
  async (web) => {
    const { model, run, url } = await realHost("codex", { files });
    const reach = `node -e 'fetch("${url}").then(() => console.log("said: online"), () => console.log("said: offline"))'`;
    model.plays(...running(reach, "mktemp && sh say.sh made"), FIX, DONE);
    await run(0, ...(web ? ["--allow", "web"] : []));
    expect(said(model).slice(0, 2)).toEqual([web ? "online" : "offline", "made"]);
  },
);

claude("Claude Code can read the whole of a brief that was cut", async () => {
  const { model, run } = await realHost("claude", { dataFolder: ODD_FOLDER });
  const handoff = `${"A long story.\n".repeat(700)}The very end.`;
  const read = (request) => {
    const file_path = /The whole brief is in (.*?brief\.md)/.exec(JSON.stringify(request))?.[1];
    return { tool: "Read", input: { file_path } };
  };
  model.plays({ run: "echo 40 > answer.txt" }, { answer: { outcome: "progress", handoff } }, read, FIX, DONE);
  await run(0);
  expect(JSON.stringify(model.requests[2])).not.toContain("The very end.");
  expect(model.toolOutputs()[0]).toContain("The very end.");
});

claude.for([
  ["sh say.sh *.txt", "sh say.sh other c.txt"],
  ["(sh say.sh subshell)", "(sh say.sh other)"],
  ["cat say.sh | sh", "sh say.sh other"],
  ["sh say.sh <<END\nsh\nEND", "sh say.sh other"],
])("the denied command %j opens one gate, and approval does not also allow %j", async ([denied, other]) => {
  const { box, model, run } = await realHost("claude", { files });
  model.plays({ run: denied }, DONE);
  expect(kindsOf(await run(3))).toEqual(["user_action_required"]);
  const { cards } = await box.ok("inbox");
  expect(cards).toMatchObject([{ must_know: expect.stringContaining(denied) }]);

  await box.ok("inbox", "answer", cards[0].id, "approve");
  model.plays(...running(denied, other), FIX, DONE);
  await box.ok("run");
  expect(
    model
      .toolOutputs()
      .slice(0, 2)
      .map((output) => output.startsWith("said:")),
  ).toEqual([true, false]);
});

claude("with --allow web, Claude Code searches without being denied", async () => {
  const { model, run } = await realHost("claude");
  // The search is itself a request to the model.
  model.plays({ tool: "WebSearch", input: { query: "the answer" } }, { prose: "It is forty-two." }, FIX, DONE);
  await run(0, "--allow", "web");
  expect(model.toolOutputs()[0]).toContain("It is forty-two.");
});

claude("the owner's own deny rule outranks the contract", async () => {
  const { box, model, run } = await realHost("claude", { files });
  box.write("../home/.claude/settings.json", JSON.stringify({ permissions: { deny: ["Bash(sh say.sh no)"] } }));
  model.plays(...running("sh say.sh yes", "sh say.sh no"), FIX, DONE);
  await run(0, "--allow", "sh say.sh yes", "--allow", "sh say.sh no");
  expect(said(model).slice(0, 2)).toEqual(["yes", undefined]);
});
