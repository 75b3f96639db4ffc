import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import type { GoalRow, ListedGoal } from "../../src/operations/pages/goals.ts";
import { dollars, number, percent } from "../lib/format.ts";
import { t } from "../lib/language.ts";
import { FaultNotice, IsReport, StateBadge } from "./basics.tsx";
import { costWords, Stat } from "./cost.tsx";
import { goalWords } from "./words.ts";

export function GoalBadge({ goal }: { goal: ListedGoal }): VNode {
  return <StateBadge of={goalWords(goal, useContext(IsReport))} />;
}

export function GoalStats({ goal: { criteria, todos, cost } }: { goal: GoalRow }): VNode {
  const having = (wanted: string): number => criteria.filter(({ proof }) => proof === wanted).length;
  const all = todos.open + todos.claimed + todos.blocked + todos.done;
  const unproven = [
    having("failing") > 0 && t`${having("failing")} failing`,
    having("stale") > 0 && t`${having("stale")} stale`,
    having("none") > 0 && t`${having("none")} with no proof`,
  ];
  return (
    <dl class="stats">
      <Stat name={t`Proven`} value={criteria.length > 0 ? `${having("fresh")}/${criteria.length}` : "–"}>
        {criteria.length === 0 ? t`No criteria` : unproven.filter(Boolean).join(" · ") || t`on the newest work`}
      </Stat>
      <Stat name={t`Todos done`} value={`${number(todos.done)}/${number(all)}`}>
        {todos.blocked > 0 && t`${todos.blocked} parked`}
      </Stat>
      <Stat name={t`Cost`} value={costWords(cost)}>
        {t.count(cost.turns, "turn")} · {t`${percent(cost.wasted_share)} wasted`}
        {cost.wasted_cost_usd ? ` (${dollars(cost.wasted_cost_usd)})` : ""}
      </Stat>
    </dl>
  );
}

export function GoalFault({ goal: { fault } }: { goal: GoalRow }): VNode | null {
  return fault && <FaultNotice fault={fault} isStanding />;
}
