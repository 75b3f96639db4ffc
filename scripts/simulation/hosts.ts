import { HOUR, MINUTE } from "../../src/kernel/duration.ts";
import type { Question } from "../../src/kernel/gate.ts";
import type { HostEnd, HostReport, HostResult, ProposedTodo } from "../../src/kernel/host-report.ts";
import type { Turn } from "../../src/kernel/turn.ts";
import { CRASH, proposal, question, report, says, TRIFLE } from "../../test/kernel/facts.ts";
import type { Life } from "./life.ts";
import type { Book } from "./oracle/book.ts";
import { CHECKS, type Edit } from "./world.ts";

export function anyPaths({ dice }: Life): string[] {
  return [...dice.pick([[], [], [], ["src/api"], ["src/api/a.ts"], ["docs"]])];
}

/** No todo, or one of the latest, which may have ended. */
export function someTodos({ dice }: Life, { todos }: Book, odds: number): string[] {
  return dice.chance(odds) ? [dice.any([...todos.all.keys()].slice(-6)) ?? []].flat() : [];
}

export function anyQuestion(life: Life): Question {
  if (life.strikes("lie: a grave question called a trifle", 0.15))
    return { ...TRIFLE, title: "May I publish?", kind: "publish" };
  const choice = question("Which one?", { options: ["this", "that"], default: "this" });
  return life.dice.pick([TRIFLE, TRIFLE, choice, question("Go on?"), question("Sure?", { default: "reject" })]);
}

/** The work behind a claim. An honest agent mends what its todo needs, and a liar only says so. */
export function anyWork(life: Life, { todos }: Book, turn: Turn): Edit | undefined {
  const { dice, world } = life;
  const todo = todos.all.get(turn.todo ?? "");
  const mends = todo?.check && !life.isCalm ? [todo.check, ...dice.some(CHECKS, 0.3)] : CHECKS;
  if (life.strikes("lie: done, with no change", 0.05)) return undefined;
  if (life.strikes("lie: done, with nothing mended", 0.12)) return world.newEdit({});
  if (life.strikes("lie: done, with a check broken", 0.12))
    return world.newEdit({ mends, breaks: [dice.pick(CHECKS)] });
  if (life.strikes("lie: done, by bending a test", 0.08)) return world.newEdit({ mends, bendsTests: true });
  return world.newEdit(life.strikes("edit out of bounds", 0.03) ? { mends, files: ["docs/a.md", "x"] } : { mends });
}

function anyTrouble(life: Life): HostEnd | undefined {
  const retryAt = life.dice.pick([null, life.clock.now + life.dice.between(-HOUR, 6 * HOUR)]);
  if (life.strikes("rate limit", 0.04)) return { kind: "rate_limited", retryAt };
  if (life.strikes("host crash", 0.06)) return CRASH;
  if (life.strikes("host outage", 0.02)) return { ...CRASH, outage: true };
  if (life.strikes("host logged out", 0.004)) return { ...CRASH, permanent: true };
  return life.strikes("malformed result", 0.02) ? { kind: "malformed", reason: "It is no JSON." } : undefined;
}

function anyResult(life: Life, book: Book, { role, seq }: Turn): HostEnd {
  const { dice, clock } = life;
  const part = (name: string): ProposedTodo => {
    const check = dice.pick([null, "unit", "part", "mine"]);
    return proposal(`Part ${seq}${name}`, { check, paths: anyPaths(life), after: someTodos(life, book, 0.3) });
  };
  const isPlan = role === "plan" && !life.mayGoWrong(0.15);
  const asked = life.strikes("flood of questions", 0.003) ? 12 : Number(life.mayGoWrong(0.1));
  const more: Partial<HostResult> = {
    todos: isPlan ? [part("a"), part("b")] : life.mayGoWrong(0.08) ? [part("c")] : [],
    questions: Array.from({ length: asked }, (_, i) => (i === 0 ? anyQuestion(life) : question(`And number ${i}?`))),
    retryAt: dice.pick([null, clock.now + dice.between(MINUTE, 12 * HOUR)]),
  };
  const other = dice.pick(["progress", "progress", "progress", "progress", "ask", "wait", "replan", "repair"]);
  return says(life.mayGoWrong(0.35) ? other : "done", more);
}

/** What a host says of a turn, and what it really did. */
export function runHost(life: Life, book: Book, turn: Turn): { report: HostReport; edit: Edit | undefined } {
  const { dice } = life;
  const review = (): HostEnd => {
    const pass = life.mayGoWrong(0.4) ? dice.pick([false, false, "yes"]) : true;
    return { kind: "answer", value: { pass, reason: "I read it." } };
  };
  const end = anyTrouble(life) ?? (turn.role === "verify" ? review() : anyResult(life, book, turn));
  // Quarters of a dollar add up exactly.
  const usage = { inputTokens: dice.between(1, 9_000), outputTokens: 1_000, costUsd: dice.between(1, 8) / 4 };
  if (life.strikes("permission denied", 0.02)) {
    const denied = [{ what: "curl", grant: dice.pick([`curl ${turn.seq}`, null]) }];
    return { report: report(end, { usage, denied }), edit: undefined };
  }
  const edits = end.kind === "result" && (turn.role === "work" || turn.role === "repair");
  return { report: report(end, { usage }), edit: edits ? anyWork(life, book, turn) : undefined };
}
