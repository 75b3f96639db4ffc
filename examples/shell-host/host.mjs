// A host of your own. Pawl starts it once for each turn, in a worktree of the project.
// This one writes a licence file, and asks the owner whose name goes in it. A real one would call a model.
import { readFileSync, writeFileSync } from "node:fs";

// The brief comes as JSON for programs, and on stdin as Markdown that can be given to a model as it is.
const brief = JSON.parse(readFileSync(process.env.PAWL_BRIEF, "utf8"));
const prompt = readFileSync(0, "utf8");

function work() {
  // The owner's answers are in the Markdown.
  const holder = /Example (Ltd|Foundation)/.exec(prompt)?.[0];
  if (!holder) {
    const question = { title: "Who holds the copyright?", options: ["Example Ltd", "Example Foundation"] };
    return { outcome: "ask", questions: [question] };
  }
  writeFileSync("LICENSE", `Copyright ${holder}\n`);
  // "done" is only a claim. Pawl runs the checks before it accepts the change.
  return { outcome: "done", summary: `${brief.todo.title}, for ${holder}` };
}

if (brief.role !== "work") {
  console.error(`This host cannot take a ${brief.role} turn.`);
  process.exit(1);
}
// `pawl schema result` describes all that a result may hold.
writeFileSync(process.env.PAWL_RESULT, JSON.stringify(work()));
