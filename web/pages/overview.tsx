import type { VNode } from "preact";
import { HOUR } from "../../src/kernel/duration.ts";
import type { GoalPage } from "../../src/operations/pages/goals.ts";
import type { Paged } from "../../src/operations/pages/page.ts";
import type { TurnRow } from "../../src/operations/pages/rows.ts";
import { at } from "../lib/api.ts";
import { duration, number } from "../lib/format.ts";
import { t } from "../lib/language.ts";
import { useQuery } from "../lib/query.ts";
import { Claim, Facts, hrefOf, Link, Section, Time } from "../parts/basics.tsx";
import { LimitBar, limitsOf } from "../parts/cost.tsx";
import { GoalFault, GoalStats } from "../parts/goal.tsx";
import { Criteria } from "../parts/proof.tsx";
import { TurnList } from "../parts/turns.tsx";
import { Decisions, InboxSection, useInbox } from "./inbox.tsx";

const LATEST_TURNS = 5;

function About({ goal, done_at }: GoalPage): VNode {
  const { quota, actor } = goal;
  return (
    <div class="about">
      {actor !== "agent" && goal.next !== "pawl inbox" && (goal.state !== "done" || goal.unlanded) && (
        <Section title={t`Next, in a terminal`}>
          <code class="command">{goal.next}</code>
        </Section>
      )}
      <Section title={t`Quota for each ${duration(quota.window_hours * HOUR)}`}>
        {limitsOf(quota).map((limit) => (
          <LimitBar limit={limit} />
        ))}
        <Facts
          rows={[
            [t`Compute`, number(quota.compute)],
            [t`Free again`, quota.next_eligible_at && <Time at={quota.next_eligible_at} />],
          ]}
        />
      </Section>
      <Section title={t`About`}>
        <Facts
          rows={[
            [t`Project`, goal.project],
            [t`Branch`, goal.commit && <code>{goal.branch}</code>],
            [t`Commit`, goal.commit && <code>{goal.commit.slice(0, 10)}</code>],
            [t`Contract`, <Link href={hrefOf("goal", goal.id, "contract")}>{t`Revision ${goal.revision}`}</Link>],
            [t`Added`, <Time at={goal.created_at} />],
            [t`Done`, done_at && <Time at={done_at} />],
          ]}
        />
      </Section>
      {goal.handoff && <Claim by={t`The last handoff`}>{goal.handoff}</Claim>}
    </div>
  );
}

export function Overview(page: GoalPage): VNode {
  const { goal } = page;
  const ended = useQuery<Paged<TurnRow>>(at`goals/${goal.id}/turns?page=1`).data?.rows.filter(
    ({ ended_at }) => ended_at !== null,
  );
  const turns = [
    ...goal.running.toReversed(),
    ...(ended ?? []).filter(({ id }) => !goal.running.some((live) => live.id === id)).slice(0, LATEST_TURNS),
  ];
  return (
    <div class="beside">
      <div class="flow">
        <GoalFault goal={goal} />
        <GoalStats goal={goal} />
        <Section title={t`Proof`}>
          <Criteria {...page} />
        </Section>
        <InboxSection inbox={useInbox(goal.id)} />
        {turns.length > 0 && (
          <Section
            title={t`Latest turns`}
            aside={<Link href={hrefOf("goal", goal.id, "turns")} class="muted">{t`All turns`}</Link>}
          >
            <TurnList turns={turns} />
          </Section>
        )}
        <Decisions goal={goal.id} />
      </div>
      <About {...page} />
    </div>
  );
}
