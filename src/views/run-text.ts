import { formatDuration } from "../kernel/duration.ts";
import type { State } from "../kernel/eligibility.ts";
import type { Translator } from "../kernel/language.ts";
import { count } from "../kernel/text.ts";
import { isAccepted } from "../kernel/turn.ts";
import type { Card, GateJson } from "./gate-json.ts";
import type { GoalStateJson } from "./goal-json.ts";
import { criteriaRows, faultText } from "./goal-text.ts";
import { cardText, stakesInWords } from "./inbox-text.ts";
import { columns, type Lines, lines } from "./layout.ts";
import { line } from "./plain.ts";
import type { TodoJson } from "./todo-json.ts";
import { statusInWords } from "./todo-text.ts";
import type { TurnJson, UsageJson } from "./turn-json.ts";
import { usageText } from "./turn-text.ts";

export type Stop = Exclude<State, "eligible"> | "turn_limit" | "interrupted";

export interface RunJson {
  stop: Stop;
  /** The last 1,000 of `total`. */
  turns: TurnJson[];
  total: number;
  /** The goals that were served, as they stand now. */
  goals: GoalStateJson[];
  /** The todos that those turns worked on, as they stand now. */
  todos: TodoJson[];
  /** The first batch of gates that wait for the owner. An AI consumer gets none. */
  cards: Card[];
  /** For an AI consumer, the gates that wait for the owner, up to 1,000. */
  deferred: Card[];
  /** How many wait beyond those. */
  overflow: number;
  /** The last 1,000 answers that were given for the owner during the run. */
  applied: GateJson[];
  usage: UsageJson;
  duration_ms: number;
}

function headline(goal: GoalStateJson, stop: Stop): string {
  if (goal.status === "done") return `✓ ${goal.id} is done.`;
  if (goal.status === "cancelled") return `${goal.id} is cancelled.`;
  if (stop === "done") return `✓ ${goal.id} has no work left. It is open-ended, so only you close it.`;
  const why =
    goal.state === "eligible"
      ? stop === "interrupted"
        ? "You stopped the run; nothing is lost."
        : "The run reached its turn limit."
      : goal.reason;
  return `! ${goal.id} is not done. ${line(why, 400)}`;
}

function goalEnd(goal: GoalStateJson, { stop, todos }: RunJson): Lines {
  const own = todos.filter((todo) => todo.goal === goal.id && todo.status !== "cancelled" && !todo.errand);
  const row = (todo: TodoJson): string =>
    `  ${todo.verified ? "✓" : "·"} ${line(todo.title, 80)} (${statusInWords(todo)})`;
  const isProof = ({ proof, red_at_start, verify }: GoalStateJson["criteria"][number]): boolean =>
    proof === "fresh" && (red_at_start === true || verify !== "check" || goal.status === "done");
  const isNews = (todo: TodoJson): boolean => todo.title !== line(goal.objective, 500);
  const proven = [
    criteriaRows(goal.criteria.filter(isProof)),
    own.filter((todo) => todo.verified && isNews(todo)).map(row),
  ].flat();
  const unproven = [
    criteriaRows(goal.criteria.filter((c) => !isProof(c))),
    own.filter((todo) => !todo.verified && (isNews(todo) || goal.criteria.length === 0)).map(row),
  ].flat();
  return [
    "",
    headline(goal, stop),
    faultText(goal),
    proven.length > 0 && ["Proven", proven],
    unproven.length > 0 && ["Not proven", unproven],
    goal.flaky.map((check) => `! ${line(check, 80)} is flaky: it failed and then passed on the same files.`),
    goal.unlanded && `The accepted work is on ${goal.branch}. Read it with: pawl goal diff ${goal.id}`,
  ];
}

/** A run whose answer a key kept may be from before all but `cards` existed. */
function gateLines({ cards, deferred = [], overflow, applied = [] }: RunJson, t: Translator): Lines {
  const waiting = deferred.map((card) => [card.id, card.goal, stakesInWords(card, t), line(card.headline, 100)]);
  return [
    cards.map((card) => ["", cardText(card, t)]),
    deferred.length > 0 && ["", t`Deferred to the owner`, columns(waiting, "  ")],
    overflow > 0 && ["", `${t.count(overflow, "more gate waits", "more gates wait")}: pawl inbox`],
    applied.length > 0 && ["", t`Decided for you: ${applied.length}. See why, or undo one: pawl inbox log`],
  ];
}

/** The end of a run: what is proven, what is not, and the next command. */
export function runText(run: RunJson, t: Translator, first: Lines = []): string {
  const accepted = run.turns.filter((turn) => isAccepted(turn.result_kind));
  const trials = accepted.filter(({ trial }) => trial).length;
  const only = trials > 0 ? `, ${trials} of them only as ${trials === 1 ? "a trial" : "trials"}` : "";
  const among = run.total > run.turns.length ? ` of the last ${run.turns.length}` : "";
  const spent = `${count(run.total, "turn")} (${accepted.length}${among} accepted${only}) in ${formatDuration(run.duration_ms)}, ${usageText(run.usage)}.`;
  const [card] = run.cards;
  const answer = (goal: GoalStateJson): string =>
    card && goal.next === "pawl inbox" ? `pawl inbox answer ${card.id} ANSWER` : goal.next;
  return lines(
    first,
    run.goals.length === 0 && "There was no goal to serve.",
    run.goals.map((goal) => goalEnd(goal, run)),
    gateLines(run, t),
    "",
    run.turns.length > 0 ? spent : "No turn ran, and no quota was used.",
    [...new Set(run.goals.map(answer))].map((command) => `Next: ${command}`),
  );
}
