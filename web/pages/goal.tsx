import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { GoalPage } from "../../src/operations/pages/goals.ts";
import { GoalActions } from "../actions/goal.tsx";
import { at } from "../lib/api.ts";
import { folderName, number, withLocalTimes } from "../lib/format.ts";
import { t } from "../lib/language.ts";
import { useQuery } from "../lib/query.ts";
import { hrefOf, Link, Meta } from "../parts/basics.tsx";
import { GoalBadge } from "../parts/goal.tsx";
import { capabilityWords } from "../parts/words.ts";
import { Board } from "./board.tsx";
import {
  Capability,
  Changes,
  Contract,
  Cost,
  Findings,
  Graph,
  MonitorsTab,
  NotesTab,
  prepare,
  Turns,
} from "./goal-tabs.tsx";
import { Overview } from "./overview.tsx";
import { Absent, Page, Title } from "./page.tsx";

interface Tab {
  path: string;
  name: string;
  View: (page: GoalPage) => VNode;
  count?: number;
}

/** A goal opens on the first of its tabs. */
function leadingTabs(page: GoalPage | undefined): Tab[] {
  const overview = { path: "", name: t`Overview`, View: Overview };
  if (!page?.capability || !page.has_panels) return [overview];
  const own = { path: "capability", name: capabilityWords(page.capability), View: Capability };
  return page.is_led ? [own, { ...overview, path: "overview" }] : [overview, own];
}

function tabsOf(page: GoalPage | undefined): Tab[] {
  const { open = 0, claimed = 0, blocked = 0 } = page?.goal.todos ?? {};
  return [
    ...leadingTabs(page),
    { path: "board", name: t`Board`, View: Board, count: open + claimed + blocked },
    { path: "graph", name: t`Graph`, View: Graph },
    { path: "turns", name: t`Turns`, View: Turns, count: page?.turns },
    { path: "changes", name: t`Changes`, View: Changes },
    { path: "cost", name: t`Cost`, View: Cost },
    ...(page?.capability === "evolve" ? [{ path: "findings", name: t`Findings`, View: Findings }] : []),
    { path: "notes", name: t`Notes`, View: NotesTab },
    { path: "monitors", name: t`Monitors`, View: MonitorsTab },
    { path: "contract", name: t`Contract`, View: Contract },
  ];
}

function Tabs({ goal, tabs, now }: { goal: string; tabs: Tab[]; now: number }): VNode {
  const nav = useRef<HTMLElement>(null);
  useEffect(() => nav.current?.children[now]?.scrollIntoView({ block: "nearest", inline: "center" }), [now]);
  return (
    <nav class="tabs" aria-label={t`Views of the goal`} ref={nav}>
      {tabs.map(({ path, name, count }, i) => (
        <Link
          href={hrefOf("goal", goal, path)}
          aria-current={i === now && "page"}
          data-key={{ [now - 1]: "[", [now + 1]: "]" }[i]}
        >
          {name} {count ? <span class="count">{number(count)}</span> : null}
        </Link>
      ))}
    </nav>
  );
}

export function Goal({ id, tab = "" }: { id: string; tab?: string | undefined }): VNode {
  const loaded = useQuery<GoalPage>(at`goals/${id}`);
  const tabs = tabsOf(loaded.data);
  const now = Math.max(
    0,
    tabs.findIndex(({ path }) => path === tab),
  );
  const View = tabs[now]?.View;
  const wanted = tab || tabs[0]?.path || "";
  useLayoutEffect(() => prepare(id, wanted), [wanted]);
  if (!loaded.data || !View) return <Absent on={loaded} />;
  const { goal } = loaded.data;
  return (
    <Page here={goal.id}>
      <div class="head">
        <Title title={goal.objective}>
          <Meta>
            <GoalBadge goal={goal} />
            <span title={goal.project}>
              {[folderName(goal.project), goal.state === "done" ? [] : withLocalTimes(goal.reason)].flat().join(" · ")}
            </span>
          </Meta>
        </Title>
        <GoalActions page={loaded.data} />
      </div>
      <Tabs goal={goal.id} tabs={tabs} now={now} />
      <View {...loaded.data} />
    </Page>
  );
}
