// Times claims through the built library, each beside one bare transaction. It runs in plain Node, as a user's program does.
import { join } from "node:path";
import { openPawl } from "pawl";
import { openSqliteFile } from "../../dist/lib/store/sqlite-driver.js";

const file = openSqliteFile(join(process.env.PAWL_HOME, "bare.db"));
file.exec("pragma journal_mode = wal; pragma synchronous = full");
file.exec("create table counter (id integer primary key, n integer); insert into counter values (1, 0)");
const read = file.prepare("select n from counter where id = 1");
const write = file.prepare("update counter set n = ? where id = 1");

const pawl = await openPawl();
const times = { bare: [], claim: [] };
for (let round = 0; round < Number(process.argv[2]); round++) {
  const began = performance.now();
  file.exec("begin immediate");
  write.run(read.all()[0].n + 1);
  file.exec("commit");
  const between = performance.now();
  const { todo } = await pawl.todoClaim({ agent: "me" });
  times.claim.push(performance.now() - between);
  times.bare.push(between - began);
  await pawl.todoComplete({ todo: todo.id, agent: "me", evidence: "Moved" });
}
await pawl.close();
console.log(JSON.stringify(times));
