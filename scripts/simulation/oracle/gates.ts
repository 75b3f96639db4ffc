import type { Gate } from "../../../src/kernel/gate.ts";
import { type Invariant, idsOf, must, mustEqual, rowsOf, type Step } from "./step.ts";

/** The events that can take a gate's reason away, beside the end of the goal or of every todo that it held. */
const WITHDRAWN_AFTER: Partial<Record<Gate["cause"], RegExp>> = {
  stuck: /^todo\.(retried|edited)/,
  dependency: /^todo\.(added|edited)|^contract/,
  command: /^todo\.(added|edited)|^contract/,
  permission: /^contract/,
  proposal: /^contract|^draft/,
  clarify: /^contract|^draft/,
  test_change: /^contract/,
  host: /^host\.chosen/,
  monitor: /^monitor/,
  expiry: /^monitor/,
  stalled: /^todo\.(added|done|cancelled)|^health\.restored|^proof|^contract|^turn\.ended/,
  // One that the owner takes back may have been overtaken by new work long before.
  sign_off: /^todo\.(added|reopened)|^goal\.(moved|started)|^base|^contract|^health\.failed|^proof|^gate\.reopened/,
};

/** Every question gets a gate, which stays open until it is answered or its reason has gone, and holds what it names. */
export function noGateLost(): Invariant {
  return ({ book, told }: Step): void => {
    const { gates, todos, events, monitors } = book;
    const isLate = told.report && !rowsOf(book, "turn.ended", book.turns).some(([{ id }]) => id === told.turn);
    for (const title of isLate ? [] : (told.asks ?? [])) {
      const isAbout = (gate: Gate): boolean => gate.title === title || gate.detail.includes(title);
      const mayStand = (gate: Gate): boolean => gate.status === "defaulted" && isAbout(gate);
      const isKept = gates.open.some(isAbout) || gates.changed.some(([gate]) => isAbout(gate));
      must(isKept || [...gates.all.values()].some(mayStand), () => `The question "${title}" has no gate.`);
    }
    for (const [gate, before] of gates.changed.filter(([{ status }]) => status === "withdrawn")) {
      const held = before?.todos ?? [];
      const isMoot = gate.holds === "todos" && !todos.open.some(({ id }) => held.includes(id));
      const hasEnded = events.some(({ type }) => type === "goal.cancelled" || type === "goal.done");
      const isOutdated = events.some(({ type }) => WITHDRAWN_AFTER[gate.cause]?.test(type));
      must(isMoot || hasEnded || isOutdated, () => `The ${gate.cause} gate ${gate.id} was withdrawn for no reason.`);
    }
    for (const { id, gates: held } of todos.open)
      mustEqual(held.toSorted(), idsOf(gates.open.filter(({ todos }) => todos.includes(id))), `What holds ${id}`);
    const whole = gates.open.filter(({ holds }) => holds === "goal");
    mustEqual(book.goal.heldBy.toSorted(), idsOf(whole), "What holds the goal");
    for (const { id, status } of monitors.open) {
      const isAsked = gates.open.some(({ subject }) => subject === id);
      mustEqual(isAsked, status === "asking", `Whether ${id} has a gate`);
    }
  };
}

const ALWAYS_HIGH = /^(scope|cost|write_access|acceptance|publish|production|private_data)$/;

/** A gate is decided by the owner's word, by one that they made standing, or by a default that they allow. */
export function onlyOwnerAnswers(): Invariant {
  const standing = new Set<string>();
  const approved = new Set<string>();
  return ({ book, caller, told }: Step): void => {
    const { goal, gates, todos } = book;
    const keyOf = ({ title, answer }: Gate): string => `${goal.project} ${title} ${answer}`;
    for (const [gate, before] of gates.changed) {
      if (gate.standing && caller.role === "owner") standing.add(keyOf(gate));
      if (gate.answer === null || (before?.answer === gate.answer && before.via === gate.via)) continue;
      const isQuestion = gate.cause === "question";
      const isSafe = gate.reversible && gate.stakes !== "high" && !ALWAYS_HIGH.test(gate.kind ?? "");
      const isAllowed = {
        owner: caller.role === "owner" && (told.answers === gate.id || gate.cause === "proposal"),
        standing: isQuestion && standing.has(keyOf(gate)),
        default: isQuestion && isSafe && gate.answer === gate.default,
        policy: isQuestion && told.takesDefaults && gate.answer === gate.default,
      }[gate.via ?? "owner"];
      must(isAllowed, () => `${gate.id} was answered via ${gate.via} in a call of an ${caller.role}'s.`);
      if (gate.cause === "command" && gate.answer === "approve") approved.add(`${goal.id} ${gate.subject}`);
    }
    // The owner never writes this check, so only their answer can let it run.
    for (const { id, check } of todos.open.filter(({ check }) => check === "mine")) {
      const isAsked = gates.open.some((gate) => gate.cause === "command" && gate.todos.includes(id));
      must(isAsked || approved.has(`${goal.id} ${check}`), () => `The check of ${id} was never approved.`);
    }
  };
}
