import { expect, test } from "vitest";
import { EXPERIMENT } from "../../src/packs/experiment/table.ts";
import { keyed } from "../capability/rig.ts";
import { eventually, kindsOf, Sandbox, say } from "../support/sandbox.ts";

const FILES = {
  "eval.sh": "echo $(( $(cat model.txt) * PAWL_PARAM_SCALE + $(cat data/ignored) ))\n",
  "model.txt": "1\n",
  "params.json": '{"scale": 1}\n',
  "data/tracked": "a\n",
  "data/ignored": "0\n",
  ".gitignore": "ignored\n",
};
const START = ["experiment", "start", "--better", "higher", "--params", "params.json", "--data", "data/"];
const cardWith = async (box, option) =>
  (await box.ok("inbox")).cards.find(({ options }) => options.some(({ value }) => value === option));

test("trials stay off the branch and say so, what scores them is protected, and a gain lands with its parameters", async () => {
  const box = new Sandbox(FILES);
  const { twice, expectAll } = keyed(box);
  const agent = box.agent(`case $N in
    1) echo 2 > model.txt; echo '{"scale": 3}' > params.json; ${say({ outcome: "done", hypothesis: "Scale it", score: 99 })};;
    2) echo 'echo 99' > eval.sh;;
    3) echo b > data/tracked;;
    4) echo 13 > model.txt;;
    5) echo 1 > model.txt; echo 99 > data/ignored;;
  esac`);
  const start = [...START, "--eval", "sh eval.sh", "--check", "grep -qv 13 model.txt", "--max-trials", "5"];
  const { turns } = await twice(3, ...start, ...agent.flags);
  const [ok, refused] = ["validated_completion", "validation_failed"];
  expect(kindsOf({ turns })).toEqual([ok, refused, refused, refused, ok]);
  expect(turns.slice(1, 3).map(({ reason }) => reason)).toEqual([
    expect.stringContaining("protected: eval.sh"),
    expect.stringContaining("protected: data/tracked"),
  ]);
  expect(box.onBranch("experiment", "model.txt")).toBe("1");
  expect(agent.calls()[1].prompt).toContain("The folder holds T1");
  expect(agent.calls()[1].prompt).not.toContain("Mend or undo");
  expect((await box.text("turn", "show", turns[0].id)).stdout).toContain("it is not on the goal's branch");
  expect((await box.text("history")).stdout).toContain("trial: Improve on T0");
  expect(await box.ok("digest")).toMatchObject({ proven: { total: 0 }, claimed: 0 });

  await box.ok("inbox", "answer", (await cardWith(box, "promote")).id, "promote");
  await box.ok("inbox", "answer", (await cardWith(box, "stop")).id, "stop");
  box.write("data/ignored", "10\n");
  box.write("README", "The base moves too.\n");
  box.commit("docs");
  expect((await box.text("run")).stdout).toMatch(
    /experiment is done.*2 turns \(2 accepted, 1 of them only as a trial\)/s,
  );
  expect(agent.calls()).toHaveLength(5);
  expect(box.onBranch("experiment", "params.json")).toBe('{"scale": 3}');
  const { trials, best } = await box.ok("experiment", "show");
  const [parent, gain] = trials.slice(-2);
  expect([trials[1].value, trials[5].value, parent.value]).toEqual([6, 3, 11]);
  expect(gain).toMatchObject({ id: best, status: "promoted", parent: parent.id, value: 16, params: { scale: 3 } });
  expect(gain.data_version).not.toBe(trials[1].data_version);
  expect(box.git("diff", gain.commit, "pawl/experiment")).toBe("");

  expect((await twice(0, "experiment", "add", "Try", "more")).queue).toEqual(["Try more"]);
  await expectAll(EXPERIMENT);
});

test("missing data makes no goal, and an evaluation runs once though its runner is killed", async () => {
  const box = new Sandbox(FILES);
  const { error } = await box.exits(2, ...START, "--eval", "true", "--data", "nowhere");
  expect(error).toMatchObject({ code: "bad_value", message: expect.stringContaining("nowhere") });
  expect(box.git("branch", "--list", "pawl/*")).toBe("");

  const slow = `cat model.txt >> ${box.root}/calls; until grep -q 1 model.txt || test -e ${box.root}/go; do sleep 0.05; done; sh eval.sh`;
  const agent = box.agent("echo 0 > model.txt");
  const runner = box.start([...START, "--eval", slow, "--plateau", "1", ...agent.flags]);
  await eventually("the trial's evaluation", () => box.read("../calls") === "1\n0\n");
  runner.child.kill("SIGKILL");
  await runner.ended;
  box.write("../go", "");
  box.skipMinutes(1);

  expect(await box.exits(3, "run")).toMatchObject({ stop: "operator_gate", turns: [] });
  expect(box.read("../calls")).toBe("1\n0\n");
  const { trial } = await box.ok("experiment", "show", "t1");
  expect(trial).toMatchObject({ status: "no_gain", runs: [{ seed: 1, value: 0 }] });
});
