import { badInput, refusal } from "../../kernel/errors.ts";
import { quoted } from "../../kernel/text.ts";
import { cutOff } from "./frontier.ts";
import { type Branch, type ExploreView, Graph, LIMITS, ROOT } from "./graph.ts";
import { type Moves, NO_ANSWER } from "./step.ts";

/** `h2` is `H002`. */
export function branchNamed(graph: Graph, typed: string): Branch {
  const branch = graph.branch(
    typed
      .trim()
      .toUpperCase()
      .replace(/\d+$/, (digits) => digits.padStart(3, "0")),
  );
  if (branch) return branch;
  const message = `There is no question or hypothesis ${quoted(typed)}.`;
  throw badInput("unknown_branch", message, "See their ids with: pawl explore show");
}

/** An exploration that had ended takes another step, which says whether it goes on. */
function reopening({ data }: ExploreView, graph: Graph): Moves {
  return { data: { ...data, end: null }, entries: graph.changed(), proof: false, withdrawn: [NO_ANSWER] };
}

export function added(view: ExploreView, wanted: Pick<Branch, "kind" | "text">, under: string | undefined): Moves {
  const graph = new Graph(view);
  // A repeat with no place named stays where it is.
  const parent = branchNamed(graph, under ?? graph.saying(wanted.kind, wanted.text)?.parents[0] ?? ROOT);
  const branch = graph.order(wanted, parent);
  if (!branch) {
    const message = `The graph holds at most ${LIMITS.branches} branches, on ${LIMITS.depth} levels below its question.`;
    throw refusal("graph_full", message, "Put it higher up with --under, or start another exploration.");
  }
  if (cutOff(graph).has(branch.id)) {
    const hint = "Name another place with --under, or first add the pruned branch again by its text.";
    throw refusal("branch_pruned", `${parent.id} is pruned, or lies below a branch that is.`, hint);
  }
  return reopening(view, graph);
}

export function pruned(view: ExploreView, typed: string, words: string | null): Moves {
  const graph = new Graph(view);
  const branch = branchNamed(graph, typed);
  Object.assign(branch, { deadEnd: { cause: "pruned", words }, isOrdered: false });
  return { entries: graph.changed(), dropped: [...cutOff(graph)] };
}

/** Nothing when it has those limits already. */
export function limited(view: ExploreView, budget = view.data.budget, width = view.data.width): Moves | undefined {
  const { data } = view;
  if (budget < data.spent) {
    const message = `The exploration has already sent ${data.spent} turns, which is more than ${budget}.`;
    throw badInput("bad_value", message, `To send no more, give: --budget ${data.spent}`);
  }
  if (budget === data.budget && width === data.width) return undefined;
  const changed = { ...view, data: { ...data, budget, width } };
  return data.end === "budget" && budget > data.spent ? reopening(changed, new Graph(view)) : { data: changed.data };
}
