import { criteriaFor, newContract } from "../../src/kernel/contract.ts";
import { newGoal } from "../../src/kernel/goal.ts";
import { DEFAULT_QUOTA } from "../../src/kernel/quota.ts";
import { receiptOf } from "../../src/kernel/receipt.ts";
import { costOf } from "../../src/kernel/spent.ts";
import { quicklyMasked } from "../../src/providers/masking.ts";
import { sealed, sealedMarkdown } from "../../src/verify/receipt/seal.ts";

export const START = { commit: "a".repeat(40), tree: "b".repeat(40) };
export const HEAD = { commit: "c".repeat(40), tree: "d".repeat(40) };

export const standing = (redAtStart, passed = true, tree = HEAD.tree) => ({
  redAtStart,
  proven: passed,
  last: { tree, passed, evidence: "e" },
});

/** The receipt of a done goal whose checks all went from red to green, but for what is given. */
export function sample({ checks = ["npm test"], contract = {}, goal = {}, ...sources } = {}) {
  const criteria = criteriaFor(checks, [], []);
  const base = newGoal("g", "/p", { ...newContract("Mend it", null), criteria, ...contract }, DEFAULT_QUOTA, 0);
  const standings = Object.fromEntries(criteria.map(({ id }) => [id, standing(true, true, (goal.head ?? HEAD).tree)]));
  const whole = { ...base, status: "done", start: START, head: HEAD, standings, ...goal };
  return sealed(
    receiptOf({
      goal: whole,
      evidence: [],
      doneTodos: [],
      gates: [],
      unapproved: [],
      diff: null,
      cost: costOf([]),
      ...sources,
    }),
    (body) => quicklyMasked(body, {}),
  );
}

export const gate = (title, answer, more = {}) => ({
  ...{ id: "gate_1", cause: "question", status: "answered", change: null, decidedAt: 86_400_000 },
  ...{ title, answer, ...more },
});

export const todo = (title, more = {}) => ({ id: "todo_1", title, verified: false, check: null, ...more });

/** An edit by someone who also works out the new checksum. */
export const forged = (markdown, from, to) =>
  sealedMarkdown(markdown.replace(/\n\nCheck it.*\n$/, "").replace(from, to), 1);

export const sectionOf = (markdown, title) => markdown.split(`### ${title}\n\n`)[1].split("\n\n###")[0];
