import type { VNode } from "preact";
import type { CapabilityPage } from "../../src/operations/pages/capability.ts";
import type { ContractPage } from "../../src/operations/pages/contract.ts";
import type { CostPage } from "../../src/operations/pages/cost.ts";
import type { GoalPage } from "../../src/operations/pages/goals.ts";
import type { FindingsPage, MonitorRow, NotesPage } from "../../src/operations/pages/lists.ts";
import type { Paged } from "../../src/operations/pages/page.ts";
import type { TurnRow } from "../../src/operations/pages/rows.ts";
import type { GraphPage } from "../../src/operations/pages/todos.ts";
import { Confirm, WithdrawCorrections } from "../actions/goal.tsx";
import { at } from "../lib/api.ts";
import { usePage } from "../lib/hooks.ts";
import { t } from "../lib/language.ts";
import { readAhead, useQuery } from "../lib/query.ts";
import { Empty, Pager, Section } from "../parts/basics.tsx";
import { Revisions, Terms } from "../parts/contract.tsx";
import { Proposal } from "../parts/detail.tsx";
import { FindingsView } from "../parts/findings.tsx";
import { GoalFault } from "../parts/goal.tsx";
import { Monitors } from "../parts/monitors.tsx";
import { Corrections, Notes } from "../parts/notes.tsx";
import { TurnList } from "../parts/turns.tsx";
import { Diff } from "./diff.tsx";
import { InboxSection, useInbox } from "./inbox.tsx";
import { type Fetched, lazy, Pages, Waiting } from "./loading.tsx";

const GraphView = lazy(async () => (await import("../parts/graph.tsx")).GraphView);
const Timeline = lazy(async () => (await import("../parts/timeline.tsx")).Timeline);
const CostView = lazy(async () => (await import("../parts/cost-chart.tsx")).CostView);
const Panels = lazy(async () => (await import("../parts/panels.tsx")).Panels);

const CODE = new Map<string, Fetched>(
  Object.entries({ graph: GraphView, turns: Timeline, cost: CostView, capability: Panels }),
);

/** A tab's code, and its data where that is slow to read, come beside the goal and not after it. */
export function prepare(goal: string, tab: string): void {
  CODE.get(tab)?.fetch();
  if (tab === "cost" || tab === "capability") readAhead(at`goals/${goal}/${tab}`);
}

/** A goal may open on this, so what needs the owner comes first here too. */
export function Capability({ goal }: GoalPage): VNode {
  const [inbox, loaded] = [useInbox(goal.id), useQuery<CapabilityPage>(at`goals/${goal.id}/capability`)];
  return (
    <>
      <GoalFault goal={goal} />
      <InboxSection inbox={inbox} />
      {loaded.data ? <Panels page={loaded.data} goal={goal.id} /> : <Waiting on={loaded} />}
    </>
  );
}

export function Graph({ goal }: GoalPage): VNode {
  return <Pages<GraphPage> path={at`goals/${goal.id}/graph`}>{(graph): VNode => <GraphView graph={graph} />}</Pages>;
}

export function Turns({ goal }: GoalPage): VNode {
  return (
    <Pages<Paged<TurnRow>> path={at`goals/${goal.id}/turns`}>
      {({ rows }): VNode =>
        rows.length === 0 ? (
          <Empty command={`pawl run --goal ${goal.id}`}>{t`No turn has been taken yet. Start one with:`}</Empty>
        ) : (
          <>
            <Timeline turns={rows} />
            <TurnList turns={rows} />
          </>
        )
      }
    </Pages>
  );
}

export function Changes({ goal, versions }: GoalPage): VNode {
  return (
    <Section title={t`All accepted work`}>
      <Diff of={at`goals/${goal.id}`} version={versions.work} />
    </Section>
  );
}

export function Cost({ goal }: GoalPage): VNode {
  const loaded = useQuery<CostPage>(at`goals/${goal.id}/cost`);
  return loaded.data ? <CostView cost={loaded.data} /> : <Waiting on={loaded} />;
}

export function Findings({ goal }: GoalPage): VNode {
  return (
    <Pages<FindingsPage> path={at`goals/${goal.id}/findings`}>
      {(findings): VNode =>
        findings.rounds.length > 0 ? (
          <FindingsView findings={findings} />
        ) : (
          <Empty
            command={`pawl run --goal ${goal.id} --review`}
          >{t`No reviewer has looked for faults. To end the goal with rounds of review:`}</Empty>
        )
      }
    </Pages>
  );
}

export function NotesTab({ goal }: GoalPage): VNode {
  return (
    <Pages<NotesPage> path={at`goals/${goal.id}/notes`}>
      {({ corrections, rows, total, version }): VNode => (
        <>
          {corrections.length > 0 && (
            <Section
              title={t`Corrections, which reach every brief`}
              count={corrections.length}
              aside={<WithdrawCorrections goal={goal.id} notes={{ corrections, version }} />}
            >
              <Corrections corrections={corrections} />
            </Section>
          )}
          <Section title={t`Notes`} count={total}>
            {total > 0 ? (
              <Notes notes={rows} />
            ) : (
              <Empty command="pawl note add TEXT">{t`Agents leave lessons here for later turns. So can you:`}</Empty>
            )}
          </Section>
        </>
      )}
    </Pages>
  );
}

export function MonitorsTab({ goal }: GoalPage): VNode {
  const command = `pawl monitor add TITLE --command CMD --every 5m --goal ${goal.id}`;
  return (
    <Pages<Paged<MonitorRow>> path={at`goals/${goal.id}/monitors`}>
      {({ rows }): VNode =>
        rows.length > 0 ? (
          <Monitors monitors={rows} />
        ) : (
          <Empty command={command}>{t`A monitor waits for CI or a long job, at no model cost:`}</Empty>
        )
      }
    </Pages>
  );
}

export function Contract({ goal }: GoalPage): VNode {
  const [page, turn] = usePage();
  const loaded = useQuery<ContractPage>(at`goals/${goal.id}/contract?page=${page}`);
  if (!loaded.data) return <Waiting on={loaded} />;
  const { pending, terms, revisions, revision, is_confirmed } = loaded.data;
  return (
    <>
      {pending && (
        <Section title={t`Revision ${pending.revision} waits for you`}>
          <div class="panel terms">
            {pending.text ? (
              <Proposal text={pending.text} isAmendment={is_confirmed} />
            ) : (
              <p class="prose">
                {[t`It needs clarifying first. Its questions are in the inbox.`, ...pending.errors].join("\n")}
              </p>
            )}
          </div>
        </Section>
      )}
      <div class="buttons">
        <Confirm goal={goal.id} contract={loaded.data} />
      </div>
      {is_confirmed && (
        <Section title={t`The contract in force`}>
          <Terms terms={terms} />
        </Section>
      )}
      <Section title={t`Revisions`} count={revisions.total}>
        <Revisions rows={revisions.rows} inForce={is_confirmed ? revision : null} />
        <Pager of={revisions} turn={turn} />
      </Section>
    </>
  );
}
