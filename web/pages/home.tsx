import type { VNode } from "preact";
import { ACTORS } from "../../src/kernel/actor.ts";
import type { GoalsPage, ListedGoal } from "../../src/operations/pages/goals.ts";
import { folderName, number, percent, withLocalTimes } from "../lib/format.ts";
import { usePage, useTitle } from "../lib/hooks.ts";
import { t } from "../lib/language.ts";
import { useQuery } from "../lib/query.ts";
import { Badge, hrefOf, Link, Pager, Section } from "../parts/basics.tsx";
import { costWords, LimitBar, limitsOf, Stat } from "../parts/cost.tsx";
import { GoalBadge } from "../parts/goal.tsx";
import { ProofBar } from "../parts/proof.tsx";
import { RunningTurn } from "../parts/turns.tsx";
import { actorWords } from "../parts/words.ts";
import { Decisions, InboxSection, useInbox } from "./inbox.tsx";
import { Waiting } from "./loading.tsx";
import { Page } from "./page.tsx";

const RUNNING_SHOWN = 3;

function Goal({ goal }: { goal: ListedGoal }): VNode {
  const { id, objective, project, running, actor, state, open_gates } = goal;
  const [limit] = limitsOf(goal.quota);
  const isTold = running.length === 0 && state !== "done" && state !== "paused";
  return (
    <li class="row goal linked" data-row>
      <div class="grow">
        <Link href={hrefOf("goal", id)} class="strong cut cover">
          {objective}
        </Link>
        <span class="note cut" title={project}>
          {folderName(project)} / {id}
          {isTold && [" · ", actor === "runner" ? <code>{goal.next}</code> : withLocalTimes(goal.reason)]}
        </span>
        {running.slice(0, RUNNING_SHOWN).map((turn) => (
          <RunningTurn key={turn.id} turn={turn} />
        ))}
        {running.length > RUNNING_SHOWN && <span class="note">{t`and ${running.length - RUNNING_SHOWN} more`}</span>}
      </div>
      <span class="badges">
        {open_gates > 0 && actor !== "owner" && <Badge tone="warn">{t.count(open_gates, "gate")}</Badge>}
        <GoalBadge goal={goal} />
      </span>
      <ProofBar criteria={goal.criteria} />
      <span title={t`Quota`}>{limit && state !== "done" && <LimitBar limit={limit} />}</span>
      <span class="figure" title={t`Cost`}>
        {costWords(goal.cost)}
      </span>
    </li>
  );
}

function Welcome(): VNode {
  return (
    <div class="welcome">
      <h1>{t`Say what done means.`}</h1>
      <p>{t`In a git project, give Pawl an objective and a command that proves it:`}</p>
      <code class="command">pawl run "Make the failing tests pass" --check "npm test"</code>
      <p class="muted">{t`Then walk away. The goal appears here at once, with its proof, its cost and any question for you.`}</p>
    </div>
  );
}

function Stats({ needs, goals }: { needs: number | undefined; goals: GoalsPage | undefined }): VNode {
  const { criteria, cost, actors } = goals ?? {};
  return (
    <dl class="stats three-lines">
      <Stat name={t`Needs you`} value={needs === undefined ? "…" : number(needs)}>
        {actors && t`in the inbox · you act next on ${t.count(actors.owner, "goal")}`}
      </Stat>
      <Stat name={t`Proven`} value={criteria ? `${number(criteria.fresh)}/${number(criteria.all)}` : "…"}>
        {criteria && t`criteria hold on the newest work`}
      </Stat>
      <Stat name={t`Cost`} value={cost ? costWords(cost) : "…"}>
        {cost && `${t.count(cost.turns, "turn")} · ${t`${percent(cost.wasted_share)} wasted`}`}
      </Stat>
    </dl>
  );
}

function Goals({ goals, turn }: { goals: GoalsPage; turn: (page: number) => void }): VNode {
  return (
    <Section title={t`Goals`} count={goals.total}>
      <div class="panel rows">
        {ACTORS.filter((actor) => goals.rows.some((goal) => goal.actor === actor)).map((actor) => (
          <div key={actor}>
            <h3 class="group">
              {actorWords(actor)} <span class="count">{number(goals.actors[actor])}</span>
            </h3>
            <ul class="rows">{goals.rows.map((goal) => goal.actor === actor && <Goal key={goal.id} goal={goal} />)}</ul>
          </div>
        ))}
      </div>
      <Pager of={goals} turn={turn} />
    </Section>
  );
}

/** The inbox is asked for first, and shown while the goals, which take longer, are read. */
export function Home(): VNode {
  const [page, turn] = usePage();
  const [inbox, loaded] = [useInbox(), useQuery<GoalsPage>(`goals?page=${page}`)];
  const goals = loaded.data;
  useTitle(inbox.count > 0 ? `(${inbox.count}) ${t`Home`}` : t`Home`);
  if (goals?.total === 0)
    return (
      <Page>
        <Welcome />
      </Page>
    );
  if (!goals && inbox.count === 0) return <Page>{<Waiting on={loaded} />}</Page>;
  return (
    <Page>
      <h1 class="unseen">{t`Home`}</h1>
      <Stats needs={inbox.data && inbox.count} goals={goals} />
      <InboxSection inbox={inbox} isHome />
      <Decisions />
      {goals ? <Goals goals={goals} turn={turn} /> : <Waiting on={loaded} />}
    </Page>
  );
}
