import { explore } from "../../capabilities/explore/explore.ts";
import { Graph } from "../../capabilities/explore/graph.ts";
import { type GraphJson, graphJson } from "../../capabilities/explore/graph-json.ts";
import { graphPanel } from "../../capabilities/explore/panels.ts";
import { reportMarkdown } from "../../capabilities/explore/report.ts";
import { ENGLISH } from "../../kernel/language.ts";
import { type Shown, shownOf } from "../../operations/capability/show.ts";
import type { Context } from "../../operations/context.ts";
import { choice, optional } from "../../operations/fields.ts";
import { defineOperation } from "../../operations/operation.ts";
import { panelMermaid, panelsText } from "../../views/panels-text.ts";

const READS = { who: "anyone", writes: false } as const;

export const exploreShow = defineOperation({
  ...READS,
  summary: "Show what is supported, refuted and still open, and which branch is next",
  fields: {},
  run: async (context: Context): Promise<Shown> => (await shownOf(context, explore)).shown,
  text: ({ panels }: Shown): string => panelsText(panels),
});

export interface ExploreReport {
  goal: string;
  markdown: string;
}

export const exploreReport = defineOperation({
  ...READS,
  summary: "Print the report, with its evidence, dead ends and sources, as Markdown",
  fields: {},
  example: "pawl explore report > report.md",
  async run(context: Context): Promise<ExploreReport> {
    const { view } = await shownOf(context, explore);
    return { goal: view.goal.id, markdown: reportMarkdown(new Graph(view), view.data) };
  },
  text: ({ markdown }: ExploreReport): string => markdown.trimEnd(),
});

export interface ExploreExport extends GraphJson {
  goal: string;
  mermaid: string;
}

export const exploreExport = defineOperation({
  ...READS,
  summary: "Print the whole graph as Mermaid or JSON",
  fields: { format: optional(choice("How to print it (default mermaid)", ["mermaid", "json"])) },
  example: "pawl explore export --format json > graph.json",
  async run(context: Context): Promise<ExploreExport> {
    const { view } = await shownOf(context, explore);
    const graph = new Graph(view);
    return { goal: view.goal.id, ...graphJson(graph, view.data), mermaid: panelMermaid(graphPanel(graph, ENGLISH)) };
  },
  text: ({ mermaid }: ExploreExport): string => mermaid,
});
