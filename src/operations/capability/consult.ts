import type { Capability, Providers, View } from "../../capabilities/capability.ts";
import { isStepDue, type Proposals } from "../../kernel/capability/capability.ts";
import { markOf } from "../../kernel/capability/outside.ts";
import type { Goal } from "../../kernel/goal.ts";
import { takeProposals } from "../../kernel/transitions/proposals.ts";
import { providersOf } from "../../verify/capability-providers.ts";
import { Checker } from "../../verify/checker.ts";
import type { Site } from "../../verify/site.ts";
import type { Workplace } from "../../verify/workplace.ts";
import type { Context } from "../context.ts";
import { write } from "../write.ts";
import { shownProposals } from "./calls.ts";
import { carryOutEffects } from "./effects.ts";
import { blaming, despiteModule, loadCapability } from "./load.ts";
import { writePages } from "./pages.ts";
import { vetProposals } from "./vet.ts";
import { readView } from "./view.ts";

interface Consulting<Shown> {
  /** Nothing means that there is nothing to propose. */
  propose: (view: Shown, capability: Capability, goal: Goal) => Promise<Proposals | undefined> | Proposals | undefined;
  /** What of the view the proposals have dealt with. */
  takes?: "all" | "heard";
  checker?: Checker;
}

/** Puts proposals to the kernel, and makes them again if the goal has changed meanwhile. False when there were none. */
export async function consult<Shown extends View>(
  context: Context,
  goalId: string,
  { propose, takes, checker }: Consulting<Shown>,
): Promise<boolean> {
  for (;;) {
    const found = await context.store.read((reader) => readView(reader, goalId));
    if (!found) return false;
    const { goal, name, view } = found;
    const capability = await loadCapability(context, name);
    const isStep = takes === "all";
    const seen = {
      ...{ revision: goal.capability?.revision ?? 0, tree: goal.head?.tree ?? null, runs: checker?.runs ?? [] },
      ended: isStep ? view.ended.map(({ todo }) => todo) : [],
      heard: takes === "heard" || (isStep && !capability.hear) ? structuredClone(view.heard) : [],
      step: isStep ? { readings: view.readings.length, results: view.results.length, mark: markOf(goal) } : null,
    };
    const proposals = await blaming(name, async () => {
      const given = await propose(view as Shown, capability, goal);
      return given && shownProposals(capability, vetProposals(name, given));
    });
    if (!proposals) return false;
    if (!(await write(context, goalId, (state) => takeProposals(state, seen, proposals)))) continue;
    if (proposals.entries?.length || capability.show) await writePages(context, name, goal.project, goalId);
    for (const text of proposals.news ?? []) context.report({ type: "note", text });
    return true;
  }
}

/** Tells a goal's capability of the answers that it has yet to hear, if it hears them apart from its steps. */
export function hearAnswers(context: Context, goalId: string): Promise<boolean> {
  const propose = (view: View, capability: Capability): Proposals | undefined =>
    view.heard.length > 0 ? capability.hear?.(view) : undefined;
  return consult(context, goalId, { propose, takes: "heard" });
}

/** The answer is stored already, and one that cannot be heard now is heard by a later run. */
export async function passOnAnswer(context: Context, goalId: string): Promise<void> {
  await despiteModule(context, () => hearAnswers(context, goalId));
}

/** Has a goal's capability take its next step, and then sends what the owner has approved. No turn is charged. */
export async function takeStep(context: Context, site: Site, workplace: Workplace): Promise<void> {
  const checker = new Checker(site, () => workplace.check);
  const providers: Providers = {
    ...providersOf(site, checker),
    receipt: async () => (await (await import("../goal/receipt.ts")).receiptFor(context, site.goal)).markdown,
  };
  const propose = async (view: View, capability: Capability, goal: Goal): Promise<Proposals | undefined> =>
    isStepDue(goal) && !(capability.hear && view.heard.length > 0)
      ? ((await capability.step(view, providers)) ?? {})
      : undefined;
  await consult(context, site.goal.id, { propose, takes: "all", checker });
  if (site.goal.capability?.outside?.effects.length) await carryOutEffects(context, site.goal);
}
