import { HOUR, MINUTE, SECOND } from "../../src/kernel/duration.ts";
import type { Snapshot } from "../../src/kernel/evidence.ts";
import type { HostReport } from "../../src/kernel/host-report.ts";
import { renew } from "../../src/kernel/transitions/leases.ts";
import { claimOf, isAsking, type Writeback, writeBack } from "../../src/kernel/transitions/writeback.ts";
import type { Turn } from "../../src/kernel/turn.ts";
import { OWNER, report } from "../../test/kernel/facts.ts";
import { runHost } from "./hosts.ts";
import type { Life } from "./life.ts";
import type { Book } from "./oracle/book.ts";
import { moveGoal } from "./owner-moves.ts";
import { type Edit, headOf } from "./world.ts";

/** What a runner keeps on disk about its turn. */
interface Pending {
  book: Book;
  turn: Turn;
  base: Snapshot;
  report: HostReport;
  edit: Edit | undefined;
  hostEndedAt: number;
  /** Frees the runner's slot. */
  release: () => void;
}

function observe({ world }: Life, { book, turn, base, report, edit, hostEndedAt }: Pending): Writeback {
  const claim = edit?.bendsTests && isAsking(turn.role, report.end) ? "done" : claimOf(turn.role, report.end);
  const seen = claim ? world.verify(book.goal, book.todos.all.get(turn.todo ?? "") ?? null, claim, edit) : null;
  const edits = edit ? { commit: edit.commit, base: base.commit, conflicts: [] } : null;
  return { report, hostEndedAt, seen, edits, edited: edit !== undefined, baseTree: base.tree };
}

/** The checks take time, in which the goal may move. Then they are run again. */
function conclude(life: Life, pending: Pending): void {
  const { clock, dice, plane } = life;
  const { book, turn, report, base } = pending;
  const writeback = observe(life, pending);
  const asks = report.end.kind === "result" ? report.end.result.questions.map(({ title }) => title) : [];
  const send = (isRepeat: boolean): Promise<Turn | undefined> => {
    const isLive = book.turns.open.some(({ id, expiresAt }) => id === turn.id && expiresAt > clock.now);
    if (!isLive && !isRepeat) life.count("faults", "writeback after the lease was lost");
    const told = { turn: turn.id, report, shown: base.tree, asks: isLive ? asks : [], isRepeat };
    return plane.write(book, OWNER, (state) => writeBack(state, turn.id, writeback), told);
  };
  if (life.mayGoWrong(0.04)) clock.after(0, () => moveGoal(life, book));
  clock.after(dice.between(SECOND, dice.pick([MINUTE, MINUTE, HOUR])), async () => {
    if (!(await send(false))) {
      life.count("faults", "goal moved during the checks");
      return conclude(life, pending);
    }
    if (life.strikes("writeback repeated", 0.06)) clock.after(life.about(2)(), () => send(true));
    pending.release();
  });
}

/** A runner's turn from its claim on: the host, the checks and the writeback, or a death in between. */
export function runTurn(life: Life, book: Book, turn: Turn, release: () => void): void {
  const { clock, dice, world, plane } = life;
  const kept = turn.role === "work" ? book.todos.all.get(turn.todo ?? "")?.kept : undefined;
  const did = kept?.unjudged
    ? { report: report({ kind: "result", result: kept.unjudged }), edit: world.editAt(kept.commit) }
    : runHost(life, book, turn);
  const pending = { ...did, book, turn, base: headOf(book.goal), release };
  const takes = kept?.unjudged ? 0 : Math.min(turn.leaseMs, dice.between(MINUTE, turn.leaseMs + HOUR));

  clock.after(takes, async () => {
    const ended = { ...pending, hostEndedAt: clock.now };
    if (life.strikes("runner gone for good", 0.015)) return release();
    if (life.strikes("runner killed, and started again", 0.04)) {
      const cutOff = report({ kind: "interrupted", reason: "The runner ended." });
      const found = dice.chance(0.5) ? ended : { ...ended, report: cutOff };
      return clock.after(dice.between(SECOND, 3 * HOUR), () => plane.restart().then(() => conclude(life, found)));
    }
    if (turn.leaseMs - takes < HOUR && !life.strikes("heartbeat lost", 0.25))
      await plane.write(book, OWNER, (state) => renew(state, state.turn(turn.id), HOUR));
    conclude(life, ended);
  });
}
