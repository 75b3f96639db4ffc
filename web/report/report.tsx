import type { VNode } from "preact";
import type { ReportData } from "../../src/operations/outward/report.ts";
import { moment } from "../lib/format.ts";
import { t } from "../lib/language.ts";
import { visible } from "../lib/visible.ts";
import { Badge, Meta, Pager, Section } from "../parts/basics.tsx";
import { CardBody, Decision } from "../parts/card.tsx";
import { Revisions, Terms } from "../parts/contract.tsx";
import { CostView } from "../parts/cost-chart.tsx";
import { DiffView } from "../parts/diff.tsx";
import { FindingsView } from "../parts/findings.tsx";
import { GoalBadge, GoalFault, GoalStats } from "../parts/goal.tsx";
import { GraphView } from "../parts/graph.tsx";
import { Logo } from "../parts/logo.tsx";
import { Monitors } from "../parts/monitors.tsx";
import { Notes } from "../parts/notes.tsx";
import { OpeningRow } from "../parts/opening-row.tsx";
import { Panels } from "../parts/panels.tsx";
import { Criteria, EvidenceList } from "../parts/proof.tsx";
import { Timeline } from "../parts/timeline.tsx";
import { TodoList } from "../parts/todos.tsx";
import { TurnSummary, Verdict } from "../parts/turns.tsx";

function Turns({ history, latest }: ReportData): VNode {
  return (
    <Section title={t`Turns`} count={history.total}>
      <Timeline turns={history.rows} />
      <div class="panel rows">
        {history.rows.map((turn, i) => (
          <OpeningRow head={<TurnSummary turn={turn} />} isOneLine>
            <Verdict turn={turn} />
            {latest[i]?.evidence.length ? <EvidenceList evidence={latest[i].evidence} /> : null}
          </OpeningRow>
        ))}
      </div>
      <Pager of={history} />
    </Section>
  );
}

function Todos({ board, graph }: ReportData): VNode {
  const [rows, total] = [
    board.flatMap(({ todos }) => todos.rows),
    board.reduce((sum, { todos }) => sum + todos.total, 0),
  ];
  return (
    <Section title={t`Todos`} count={total}>
      {graph.rows.some(({ after }) => after.length > 0) && <GraphView graph={graph} hasLoose={false} />}
      {total > 0 && <TodoList todos={rows} />}
      <Pager of={{ rows, total, page: 1, size: rows.length }} />
    </Section>
  );
}

/** A goal on one page with no script. What a reader opens is a `details`. */
export function Report(data: ReportData): VNode {
  const { goal, cards, history, cost, decisions, shown, findings, notes, monitors, contract, diff } = data;
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return (
    <main class="page report">
      <div class="brand">
        <Logo /> Pawl <Badge>{t`Read-only`}</Badge>
      </div>
      <div class="title">
        <h1>{goal.objective}</h1>
        <Meta>
          <GoalBadge goal={goal} />
          {`${data.project} / ${goal.id}`}
          {goal.commit && <code>{goal.commit.slice(0, 10)}</code>}
          {t`as of ${moment(data.written_at)}, ${zone}`}
        </Meta>
      </div>
      <GoalFault goal={goal} />
      <GoalStats goal={goal} />
      <Section title={t`Proof`}>
        <Criteria {...data} />
      </Section>
      {cards.length > 0 && (
        <Section title={t`Waiting for the owner`} count={goal.open_gates}>
          <div class="cards">
            {cards.map((card) => (
              <article class="card">
                <div class="card-body">
                  <CardBody card={card} />
                  <p class="note">{t`Options: ${card.options.map(({ value }) => visible(value)).join(" / ")}`}</p>
                </div>
              </article>
            ))}
          </div>
        </Section>
      )}
      {(shown.fault || shown.panels.length > 0) && <Panels page={shown} goal={goal.id} />}
      <Todos {...data} />
      {history.total > 0 && <Turns {...data} />}
      {cost.totals.turns > 0 && <CostView cost={cost} />}
      {decisions.total > 0 && (
        <Section title={t`Decisions`} count={decisions.total}>
          <ul class="panel rows dense">
            {decisions.rows.map((gate) => (
              <Decision gate={gate} />
            ))}
          </ul>
          <Pager of={decisions} />
        </Section>
      )}
      {findings.rounds.length > 0 && [<FindingsView findings={findings} />, <Pager of={findings} />]}
      {notes.total > 0 && (
        <Section title={t`Notes`} count={notes.total}>
          <Notes notes={notes.rows} />
          <Pager of={notes} />
        </Section>
      )}
      {monitors.total > 0 && (
        <Section title={t`Monitors`} count={monitors.total}>
          <Monitors monitors={monitors.rows} />
          <Pager of={monitors} />
        </Section>
      )}
      <Section title={t`Contract`}>
        <Terms terms={contract.terms} />
        {contract.revisions.total > 1 && (
          <Revisions rows={contract.revisions.rows} inForce={contract.is_confirmed ? contract.revision : null} />
        )}
        <Pager of={contract.revisions} />
      </Section>
      {diff && (
        <Section title={t`All accepted work`} count={diff.total}>
          <DiffView diff={diff} />
          <Pager of={diff} />
        </Section>
      )}
      <p class="note">{t`Secrets and private paths are masked. Briefs and hosts' output are left out. This file is not signed; a receipt can be verified.`}</p>
    </main>
  );
}
