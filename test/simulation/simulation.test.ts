import { execFile } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { PLANTED, sourceWith } from "../../scripts/simulation/planted.ts";
import { testNeeding } from "../support/needs.ts";
import { hasPostgres, startPostgres } from "../support/postgres.ts";

function simulate(flags: string) {
  const args = ["--import", "tsx", "scripts/simulate.ts", "--processes", "1", ...flags.split(" ")];
  return new Promise((resolve) =>
    execFile(process.execPath, args, (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr })),
  );
}

test("a few short lives break no invariant, and meet every sort of trouble", async () => {
  const { code, stdout } = await simulate("--count 4 --hours 400");
  expect(stdout).toContain("4 of 4 seeds of 400 hours are clean");
  expect(code).toBe(0);
  const met = [
    ...["crash before a commit", "crash after a commit", "runner killed", "after the lease was lost", "rate limit"],
    ...["repeated with its key", "old turn id", "lie: done", "agent tries to answer", "amendment", "away for days"],
    ...["clock jumps back", "clock jumps forward", "goal.done", "goal.reopened", "todo.split", "monitor.fired"],
    ...["stuck", "dependency", "command", "sign_off", "stalled"],
  ];
  expect(met.filter((name) => !stdout.includes(name))).toEqual([]);
});

testNeeding("PostgreSQL", hasPostgres)("a life on PostgreSQL breaks none either", async () => {
  const server = await startPostgres();
  onTestFinished(() => server.stop());
  const { stdout } = await simulate(`--hours 150 --database-url ${await server.newDatabase()}`);
  expect(stdout).toContain("1 of 1 seeds of 150 hours are clean");
  expect(stdout).toContain("crash before a commit");
});

test("a fault in each group of rules is caught by its invariant, and fails the same way when replayed", async () => {
  const faults = ["late-turn-counts", "turns-saved-up", "regression-lands", "question-dropped", "parked-unlogged"];
  const { code, stdout } = await simulate(`--count 10 --planted ${faults.join(" ")}`);
  for (const fault of faults) expect(stdout).toContain(`${fault} is caught`);
  expect(code).toBe(0);

  // The failure names a turn, so its ids are replayed too.
  const [, failure, flags] = /(Seed .*turn_\w{10}.*)\n +Replay: npm run simulate -- (.*)/.exec(stdout);
  expect(await simulate(flags)).toMatchObject({ code: 1, stdout: expect.stringContaining(failure) });
});

test("every fault can still be planted, and one whose text has gone is an error", () => {
  for (const fault of PLANTED) expect(sourceWith(fault)).not.toContain(fault.text);
  expect(() => sourceWith({ ...PLANTED[0], text: "no such text" })).toThrow("needs this text once");
});
