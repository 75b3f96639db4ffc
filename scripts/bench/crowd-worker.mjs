// One agent of a crowd. Once it is told to, it claims and completes todos until the quota refuses it.
import { once } from "node:events";
import { openPawl } from "pawl";

const agent = `agent-${process.pid}`;
const pawl = await openPawl();
const report = { granted: [], errors: [] };
await pawl.quotaShouldRun({ agent });
process.send("ready");
await once(process, "message");
try {
  for (;;) {
    const { todo } = await pawl.todoClaim({ agent });
    report.granted.push(todo.id);
    await pawl.todoComplete({ todo: todo.id, agent, evidence: "Moved" });
  }
} catch (error) {
  if (error.fields?.state !== "throttled") report.errors.push(String(error));
}
process.send(report, () => pawl.close().then(() => process.disconnect()));
