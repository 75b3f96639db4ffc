// A program as the agent: it takes todos from Pawl, does them, and lets Pawl judge the work.
// Start it in a git repository: node tick.mjs
import { writeFileSync } from "node:fs";
import { openPawl, PawlError } from "pawl";

const pawl = await openPawl();
try {
  // With no `agent`, a call is the owner's. The owner says what done means.
  const { goal } = await pawl.goalAdd({ objective: "Greet the world", check: ["grep -q world hello.txt"] });
  await pawl.todoAdd({ goal: goal.id, title: "Write hello.txt", check: "grep -q world hello.txt" });

  const me = { goal: goal.id, agent: "greeter" };
  while ((await pawl.quotaShouldRun(me)).should_run) {
    const { todo } = await pawl.todoClaim(me);
    for (const greeting of ["Hello", "Hello, world"]) {
      writeFileSync("hello.txt", `${greeting}\n`);
      try {
        // Pawl runs the check itself. A refusal keeps the lease, so the agent can try again.
        await pawl.todoComplete({ ...me, todo: todo.id });
        console.log(`Accepted: ${greeting}`);
        break;
      } catch (error) {
        if (!(error instanceof PawlError) || error.code !== "validation_failed") throw error;
        console.log(`Refused: ${greeting}`);
      }
    }
    await pawl.quotaSpendSlot(me);
  }

  const shown = await pawl.goalShow({ goal: goal.id });
  console.log(`The goal is ${shown.goal.status}.`);
} finally {
  await pawl.close();
}
