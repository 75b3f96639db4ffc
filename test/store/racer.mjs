// One process in a race. It loads Pawl, says that it is ready, and makes the calls that it is then sent.
import { once } from "node:events";
import { openPawl } from "../../dist/lib/index.js";

process.send("ready");
const [calls] = await once(process, "message");
const pawl = await openPawl();
const answers = [];
for (const [method, input] of calls) {
  answers.push(await pawl[method](input).catch(({ code, message }) => ({ ok: false, code, message })));
}
await pawl.close();
process.send(answers, () => process.disconnect());
