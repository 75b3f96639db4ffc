import { Sandbox } from "../support/sandbox.ts";

export const PLAN = {
  goal: "Mend the answer and explain it",
  acceptance_criteria: [
    { id: "C1", text: "The answer is 42", check: "sh check.sh" },
    { id: "C2", text: "notes.md says why it is 42", verify: "review" },
  ],
  plan_steps: [
    { id: "P1", goal: "Mend it", expected_output: "answer.txt", covers: ["C1"], check: "sh check.sh" },
    { id: "P2", goal: "Explain it", depends_on: ["P1"], expected_output: "notes.md", covers: ["C2"] },
  ],
};

export const withSteps = (...changes) => ({
  ...PLAN,
  plan_steps: PLAN.plan_steps.map((step, i) => ({ ...step, ...changes[i] })),
});

/** A shell host that gives these answers in turn, and then the last for ever. A string is written as it is. */
export function answering(box: Sandbox, ...answers) {
  const folder = `../answers-${Math.random().toString(36).slice(2)}`;
  const files = answers.map((answer, i) =>
    box.write(`${folder}/${i + 1}`, typeof answer === "string" ? answer : JSON.stringify(answer)),
  );
  return box.agent(`F="$(dirname '${files[0]}')/$N"; [ -f "$F" ] || F='${files.at(-1)}'; cp "$F" "$PAWL_RESULT"`);
}

/** A sandbox with the goal `g`, added from a file. */
export async function withFile(goal = PLAN, box = new Sandbox()) {
  const file = (spec) => box.write("../goal.json", JSON.stringify(spec));
  await box.ok("goal", "add", "--file", file(goal), "--id", "g");
  const amend = async (spec) => {
    const proposed = await box.ok("goal", "amend", "g", "--file", file(spec));
    await box.ok("goal", "confirm", "g");
    return proposed;
  };
  const todos = async () =>
    (await box.ok("todo", "list")).todos.map(({ title, status }) => `${title}: ${status}`).sort();
  const proofs = async () => (await box.ok("goal", "show")).goal.criteria.map(({ id, proof }) => `${id} ${proof}`);
  return { box, file, amend, todos, proofs };
}

/** Shell for one program that does PLAN's steps and passes each review. */
export const WORKS = `case "$PAWL_ROLE $(cat "$PAWL_BRIEF")" in
verify*) echo '{"pass":true,"reason":"It says why."}' > "$PAWL_RESULT" ;;
*'"title": "Mend it"'*) echo 42 > answer.txt ;;
*) echo "Because of turn $N" > notes.md ;;
esac`;
