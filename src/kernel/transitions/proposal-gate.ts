import type { GoalState } from "../goal-state.ts";
import { SIZE } from "../limits.ts";
import type { Draft } from "../spec/draft.ts";
import { changeLines, changesOf, commandsOf, termLine, termsOf } from "../spec/terms.ts";
import { quoted } from "../text.ts";
import { raise } from "./gates.ts";
import { options } from "./own-gates.ts";

export function assumptionsOf({ sources }: Draft): string[] {
  return Object.keys(sources).filter((key) => sources[key] === "assumed");
}

/** A long plan is cut short, but no command is left out. */
export function confirmationLines(state: GoalState, draft: Draft | null): string[] {
  const changes = draft && changesOf(draft);
  const { contract, quota } = state.goal;
  const spec = draft?.spec ?? { contract, steps: [] };
  const shown = { ...spec, steps: spec.steps.slice(0, SIZE.page) };
  const line = (name: string, text: string): string => termLine({ name, id: null, text }, changes ? "!" : "-");
  const assumed = draft ? assumptionsOf(draft) : [];
  const unheard = draft ? (state.goal.drafting?.words.slice(draft.words.length) ?? []) : [];
  return [
    changes ? changeLines(changes) : termsOf(shown).map((term) => termLine(term)),
    changes?.length === 0 ? line("Changes", "none") : [],
    !changes && spec.steps.length > SIZE.page ? line("More steps", String(spec.steps.length - SIZE.page)) : [],
    assumed.length > 0 ? line("Assumed, not said", assumed.join(", ")) : [],
    unheard.flatMap(({ text }) => (text === null ? [] : line("Said since, and not in it", text))),
    changes ? [] : commandsOf(spec).map((command) => line("Pawl will run", command)),
    changes ? [] : line("Limits", `compute ${quota.compute}`),
    changes ? [] : line("Limits", `${quota.maxTurns ?? "any number of"} turns in ${quota.windowHours}h`),
  ].flat();
}

/** Asks the owner to confirm a contract: an agent's, a draft, or an amendment, which holds no work. */
export function raiseProposalGate(state: GoalState, draft: Draft | null = null): void {
  const objective = quoted(state.goal.contract.objective);
  const isAgents = draft === null || state.caller.role === "agent";
  const asNew = isAgents
    ? `An agent proposes the goal ${objective}. Start it?`
    : `Start ${objective} as it is drafted?`;
  const isAmendment = Boolean(draft?.base);
  const title = isAmendment ? `Amend ${objective} in this way?` : asNew;
  const reject = isAmendment ? "Keep the contract as it is" : "Cancel the goal";
  const choices = options({ approve: "Confirm the contract and its commands", reject });
  const asking = {
    title,
    detail: confirmationLines(state, draft).join("\n"),
    options: choices,
    kind: "scope",
  };
  raise(state, draft?.id ?? "", { cause: "proposal", ...asking }, isAmendment ? "nothing" : "goal");
}
