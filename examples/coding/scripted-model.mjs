// A scripted stand-in for a model: every answer is written here, and fits this example only.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";

const { PAWL_ROLE, PAWL_BRIEF, PAWL_RESULT } = process.env;
const { todo } = JSON.parse(readFileSync(PAWL_BRIEF, "utf8"));

const SLUG = `export function slug(title) {
  const plain = title.normalize("NFD").replace(/\\p{M}/gu, "").toLowerCase();
  return (plain.match(/[a-z0-9]+/g) ?? []).join("-");
}
`;
const MEND_README = "Say what a title with no letters gives";

const roles = {
  draft: () => ({
    goal: "Make slug() cope with accents and punctuation, and document it",
    scope: ["src/**", "README.md"],
    guards: ["Add no dependency"],
    acceptance_criteria: [
      { id: "C1", text: "The tests pass", verify: "check", check: "npm test" },
      { id: "C2", text: "The README says what slug() returns for a title with no letters", verify: "review" },
      { id: "C3", text: "The owner approves the README's wording", verify: "owner" },
    ],
    plan_steps: [
      {
        id: "P1",
        goal: "Drop accents and punctuation",
        expected_output: "src/slug.js",
        covers: ["C1"],
        check: "npm test",
      },
      { id: "P2", goal: "Document slug()", depends_on: ["P1"], expected_output: "README.md", covers: ["C2", "C3"] },
    ],
    quotes: [
      { field: "goal", quote: "Make slug() cope with accents and punctuation" },
      { field: "acceptance_criteria", quote: "so that npm test passes" },
    ],
  }),

  // Its first README leaves out what C2 asks for, so that the review has something to find.
  work() {
    if (todo.title.startsWith("Drop accents")) writeFileSync("src/slug.js", SLUG);
    else if (todo.title.startsWith("Document")) appendFileSync("README.md", "\nIt drops accents and punctuation.\n");
    else appendFileSync("README.md", "\nA title with no letters or digits gives the empty string.\n");
    return { outcome: "done", summary: todo.title };
  },

  verify: () =>
    readFileSync("README.md", "utf8").includes("empty string")
      ? { pass: true, reason: "README.md says that such a title gives the empty string." }
      : { pass: false, reason: "README.md does not mention a title with no letters." },

  plan: () => ({ outcome: "done", todos: [{ title: MEND_README, paths: ["README.md"], covers: ["C2"] }] }),
};

writeFileSync(PAWL_RESULT, JSON.stringify(roles[PAWL_ROLE]()));
