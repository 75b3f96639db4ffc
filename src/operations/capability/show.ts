import { BUILT_IN } from "../../capabilities/built-in.ts";
import type { Capability, View } from "../../capabilities/capability.ts";
import type { Entry } from "../../kernel/capability/capability.ts";
import type { Panel } from "../../kernel/capability/panel.ts";
import { badInput } from "../../kernel/errors.ts";
import { type Goal, isFinished } from "../../kernel/goal.ts";
import type { Translator } from "../../kernel/language.ts";
import { SIZE } from "../../kernel/limits.ts";
import { panelsText } from "../../views/panels-text.ts";
import type { Context } from "../context.ts";
import { ambiguousGoal, findGoal, goalsInView } from "../find.ts";
import { defineOperation } from "../operation.ts";
import { blaming, loadCapability } from "./load.ts";
import { vetPanels } from "./vet.ts";
import { viewOf } from "./view.ts";

export interface Shown {
  goal: string;
  capability: string;
  panels: Panel[];
}

/** The goal that was named, or else the project's one unfinished goal with this capability, or else its latest. */
export async function goalWith(context: Context, name?: string): Promise<Goal> {
  if (context.goal !== null) await findGoal(context);
  const goals = await context.store.read(async (reader) => {
    const names = await goalsInView(context, reader);
    const recent = [...names.filter(isFinished).slice(-SIZE.entries), ...names.filter((goal) => !isFinished(goal))];
    const found: Goal[] = [];
    for (const { id, status } of recent.reverse()) {
      if (found.length > 0 && isFinished({ status })) break;
      const goal = await reader.goal(id);
      if (goal?.capability && goal.capability.name === (name ?? goal.capability.name)) found.push(goal);
    }
    return found;
  });
  const [goal] = goals;
  if (!goal) {
    const hint = name ? `See: ${BUILT_IN[name]?.command} --help` : "See them with: pawl capability list";
    throw badInput(
      "no_goal",
      name ? `No goal here has the capability ${name}.` : "No goal here has a capability.",
      hint,
    );
  }
  if (goals.length === 1) return goal;
  throw ambiguousGoal(goals.map(({ id }) => id));
}

export function panelsOf(capability: Capability, view: View, t: Translator): Promise<Panel[]> {
  return blaming(capability.name, () => vetPanels(capability.name, capability.show?.(view, t) ?? []));
}

/** A goal with one of Pawl's own capabilities, as that sees it and shows it. */
export async function shownOf<Data, ErrandData, Kept extends Entry>(
  context: Context,
  capability: Capability<Data, ErrandData, Kept>,
): Promise<{ view: View<Data, ErrandData, Kept>; shown: Shown }> {
  const goal = await goalWith(context, capability.name);
  const view = await context.store.read(async (reader) => viewOf(reader, (await reader.goal(goal.id)) ?? goal));
  const panels = await panelsOf(capability as Capability, view, context.t);
  return { view: view as View<Data, ErrandData, Kept>, shown: { goal: goal.id, capability: capability.name, panels } };
}

export const capabilityShow = defineOperation({
  summary: "Show where a goal's capability stands",
  who: "anyone",
  writes: false,
  fields: {},
  async run(context: Context): Promise<Shown> {
    const { id, capability } = await goalWith(context);
    return (await shownOf({ ...context, goal: id }, await loadCapability(context, capability?.name ?? ""))).shown;
  },
  text: ({ panels, capability }: Shown): string =>
    panelsText(panels) || `The capability ${capability} has nothing to show.`,
});
