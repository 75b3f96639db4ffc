import { expect, test } from "vitest";
import { EXPLORE } from "../../src/packs/explore/table.ts";
import { keyed } from "../capability/rig.ts";
import { eventually, kindsOf, Sandbox, say } from "../support/sandbox.ts";

const GUESSES = { branches: [0.9, 0.8, 0.7, 0.1].map((promise, i) => ({ text: `Guess ${i + 1}`, promise })) };
const SEEN = { findings: [{ text: "It says 41", stance: "supports", file: "answer.txt", quote: "41" }] };

/** Runs `script` on a hypothesis, whose id is in $ID. */
function explorer(box, script) {
  const file = box.write(
    "../explorer.sh",
    `ID=$(sed -n 's/.*"title": "Explore \\([HQ][0-9]*\\).*/\\1/p' "$PAWL_BRIEF"); ROOT='${box.root}'
cat > "$ROOT/$ID.md"; echo $ID >> "$ROOT/calls"
if [ $ID = Q001 ]; then ${say(GUESSES)}; exit; fi
${script}`,
  );
  return ["--host-command", `sh '${file}'`];
}
const callsOf = (box) => (box.read("../calls") ?? "").split("\n").filter(Boolean).sort();

test("a runner that is killed among parallel turns leaves each branch's result in the graph once, within the budget", async () => {
  const box = new Sandbox();
  const host = explorer(box, `[ $ID = H001 ] || [ -e "$ROOT/go" ] || sleep 100; ${say(SEEN)}`);
  const runner = box.start(["explore", "start", "Why?", "--budget", "4", ...host]);
  const accepted = () => `${runner.output.stdout}${runner.output.stderr}`.match(/validated_completion/g)?.length;
  await eventually("one answer and two turns under way", () => callsOf(box).length === 4 && accepted() === 2);
  runner.child.kill("SIGKILL");
  await runner.ended;
  box.write("../go", "");

  expect(await box.ok("run")).toMatchObject({ stop: "done" });
  const { nodes, edges, ...graph } = await box.ok("explore", "export");
  expect(graph).toMatchObject({ budget: 4, spent: 4, end: "budget" });
  expect(nodes.map(({ id, turns, status }) => [id, turns?.length, status].join())).toEqual([
    ...["Q001,1,answered", "H001,1,supported", "H002,1,supported", "H003,1,supported", "H004,0,open", "F0001,,"],
  ]);
  expect(edges.filter(({ kind }) => kind === "supports").map(({ to }) => to)).toEqual(["H001", "H002", "H003"]);
  // Only the two that were cut off before they answered are started again.
  expect(callsOf(box)).toEqual(["H001", "H002", "H002", "H003", "H003", "Q001"]);
});

test("turns that crash, ask or edit take one turn each and change nothing, and the owner steers what follows", async () => {
  const box = new Sandbox();
  const { twice, expectAll } = keyed(box);
  const forged = { findings: [{ ...SEEN.findings[0], quote: "42" }], dead_end: "I have mended it" };
  const host = explorer(
    box,
    `case $ID in H001) exit 1;; H002) ${say({ outcome: "ask" })};; H003) echo 42 > answer.txt; ${say(forged)};; *) ${say(SEEN)};; esac`,
  );
  const ran = await twice(0, "explore", "start", "Why?", "--budget", "4", "--scope", "src/**", ...host);
  expect(kindsOf(ran).sort()).toEqual([
    "host_failure",
    "validated_completion",
    "validated_completion",
    "validation_failed",
  ]);
  expect(box.onBranch("explore", "answer.txt")).toBe("41");
  expect((await box.text("explore", "report")).stdout).toContain("**supports, quote not found, does not count**");

  await twice(0, "explore", "prune", "H001", "--reason", "It is not deployed");
  expect(await twice(0, "explore", "add", "It is 41")).toMatchObject({
    next: "pawl explore set --budget 5 --goal explore",
  });
  await twice(0, "explore", "set", "--budget", "5");
  expect((await box.ok("run")).turns).toMatchObject([{ title: "Explore H005: It is 41" }]);
  expect(box.read("../H005.md")).toMatch(/Dead ends.*It is not deployed.*I have mended it/s);
  expect(box.read(".pawl/goals/explore/EXPLORE.md")).toContain("| H005 | It is 41 | 1 for, 0 against |");

  const again = await box.ok("explore", "start", "Why?", "--budget", "6", ...host);
  expect(again).toMatchObject({ goal: "explore", total: 1 });
  await expectAll(EXPLORE);
  for (const { load } of Object.values(EXPLORE)) expect((await load()).who === "owner").toBe((await load()).writes);
});
