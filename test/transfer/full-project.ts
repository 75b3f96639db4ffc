import { CHECK, MEND, say } from "../support/sandbox.ts";

const FINDING = { severity: "high", file: "answer.txt", line: 1, summary: "The answer is hard-coded" };

export const reviewer = (finding = FINDING) => say({ findings: [finding] });

/** Gives a project a row of every kind: a goal that is done, one under way, and a draft. */
export async function fill({ pawl, box }) {
  await pawl.run({ objective: "Mend", id: "mend", check: [CHECK], host_command: `${MEND}; ${say(RESULT)}` });

  const goal = "g";
  await pawl.goalAdd({ objective: "搬家 \u2028 \u001b[31m", id: goal, compute: 0.5, probe: "true" });
  const first = (await pawl.todoAdd({ title: "第一步", goal })).todo.id;
  const second = (await pawl.todoAdd({ title: "Second", after: [first], check: "test -f b", goal })).todo.id;
  await pawl.todoAdd({ title: "An agent's", check: "echo unapproved", agent: "me", goal });
  await pawl.ask({ title: "Go on?", blocks: [second], goal });
  const { gate } = await pawl.ask({ title: "Tabs?", option: ["yes", "no"], no_block: true, goal });
  await pawl.inboxAnswer({ gate: gate.id, value: "yes", always: true });
  await pawl.todoClaim({ todo: first, agent: "me" });
  await pawl.todoComplete({ todo: first, agent: "me", evidence: "By hand" });
  await pawl.monitorAdd({ title: "Upstream", command: "echo same", every: "1h", goal });
  await pawl.monitorPoll();
  await pawl.steer({ text: "Keep it small", goal });
  await pawl.noteAdd({ text: "The tests need a database" });

  const drafter = say({ goal: "Write a guide", acceptance_criteria: [{ check: "test -f guide.md" }], plan_steps: [] });
  await pawl.goalDraft({ words: "Write a guide", id: "draft", host_command: drafter });
  box.write("answer.txt", "43\n");
  await pawl.review({ reviewer_command: [reviewer()] });
  box.git("checkout", "answer.txt");
}

const RESULT = { outcome: "done", notes: ["The answer is in answer.txt"], usage: { input_tokens: 7, cost_usd: 0.25 } };
