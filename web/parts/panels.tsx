import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import type { CapabilityPage } from "../../src/operations/pages/capability.ts";
import type { BoundedPanel } from "../../src/operations/pages/panel-bounds.ts";
import { number } from "../lib/format.ts";
import { t } from "../lib/language.ts";
import { Empty, IsReport, Scroller, Section } from "./basics.tsx";
import { Legend, PanelChart } from "./panel-chart.tsx";
import { PanelGraph } from "./panel-graph.tsx";
import { cellWords, type Of, Table } from "./panel-table.tsx";

/** A fact that is longer than the first takes two tiles, and than the second a whole row. */
const [TILE, TWO_TILES] = [21, 56];

function Tiles({ facts }: Of<"facts">): VNode {
  return (
    <dl class="panel tiles">
      {facts.map(([label, value]) => {
        const { length } = cellWords(value);
        return (
          <div class={length > TWO_TILES ? "whole" : length > TILE ? "double" : ""}>
            <dt class="note">{label}</dt>
            <dd class={`prose ${value === null ? "muted" : ""}`}>{cellWords(value)}</dd>
          </div>
        );
      })}
    </dl>
  );
}

function Body({ panel }: { panel: BoundedPanel }): VNode {
  if (panel.kind === "facts") return <Tiles {...panel} />;
  if (panel.kind === "table") return <Table {...panel} />;
  if (panel.kind === "chart") return <PanelChart {...panel} />;
  if (panel.kind === "graph") return <PanelGraph {...panel} />;
  return (
    <Scroller label={panel.title} class="panel passage">
      <p class="prose">{panel.text.trimEnd()}</p>
    </Scroller>
  );
}

/** What a capability shows, in its own order. */
export function Panels({ page: { panels, fault }, goal }: { page: CapabilityPage; goal: string }): VNode {
  const isReport = useContext(IsReport);
  if (fault)
    return (
      <div class="notice warn" role="status">
        <strong>{t`The capability's view cannot be shown. The goal's record is unharmed.`}</strong>
        <p class="prose">{isReport ? fault.message : `${fault.message}\n${fault.hint}`}</p>
      </div>
    );
  if (panels.length === 0) return <Empty>{t`It has nothing to show yet.`}</Empty>;
  return (
    <>
      {panels.map((panel) => (
        <Section title={panel.title} aside={panel.kind === "chart" && <Legend {...panel} />}>
          <Body panel={panel} />
          {panel.left_out > 0 && (
            <p class="note">
              {t`${number(panel.left_out)} more are left out here.`}{" "}
              {!isReport && <code>pawl capability show --goal {goal} --json</code>}
            </p>
          )}
        </Section>
      ))}
    </>
  );
}
