import { mark, marked } from "../../capabilities/evolve/decisions.ts";
import { byId, bySeverity, EVOLVE, FINDING_STATUSES, type Finding, LIMITS } from "../../capabilities/evolve/finding.ts";
import { type FindingJson, findingJson } from "../../capabilities/evolve/finding-json.ts";
import { findingRows, findingsMarkdown, findingText } from "../../capabilities/evolve/finding-text.ts";
import type { LoopView } from "../../capabilities/evolve/loop.ts";
import { STAKES } from "../../kernel/attention.ts";
import { badInput } from "../../kernel/errors.ts";
import { SIZE } from "../../kernel/limits.ts";
import { didYouMean, quoted } from "../../kernel/text.ts";
import { masked } from "../../providers/masking.ts";
import { entriesOf, latestOfEach, type Shelved } from "../../store/entries.ts";
import { lines, moreRows } from "../../views/layout.ts";
import { consult, hearAnswers } from "../capability/consult.ts";
import type { Context } from "../context.ts";
import { choice, id, optional, text } from "../fields.ts";
import { findReach } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { pageSize, paging } from "../paging.ts";
import { keepFindings, unlandedAmong } from "./shelf.ts";

const findingField = id("FINDING", "Its id, such as SR-20300131-001");

/** The goal's that is named, or whose turn the caller is in, or else the project's. */
async function inView(context: Context, limit: number): Promise<Shelved<Finding>[]> {
  const { project, goal } = await findReach(context);
  const of = goal === null ? { project } : { goal };
  return latestOfEach(await context.store.read((reader) => entriesOf<Finding>(reader, EVOLVE, of, limit)));
}

/** As each goal that has met it knows it, the latest first. */
async function copiesOf(context: Context, typed: string): Promise<[Shelved<Finding>, ...Shelved<Finding>[]]> {
  const all = await context.store.read((reader) =>
    entriesOf<Finding>(reader, EVOLVE, { id: typed.trim().toUpperCase() }),
  );
  const [latest, ...earlier] = all.filter(({ goal }) => context.goal === null || goal === context.goal);
  if (latest) return [latest, ...earlier];
  const ids = (await inView(context, SIZE.entries)).map(({ entry }) => entry.id);
  throw badInput(
    "unknown_finding",
    `There is no finding ${quoted(typed)}.`,
    `${didYouMean(typed, ids)}See them with: pawl findings list`,
  );
}

async function presented({ store }: Context, shelved: readonly Shelved<Finding>[]): Promise<FindingJson[]> {
  const unlanded = await store.read((reader) => unlandedAmong(reader, shelved));
  return shelved.map(({ entry, goal }) => findingJson(entry, goal, unlanded.has(entry.id)));
}

const listFields = {
  status: optional(choice("Only those with this status", FINDING_STATUSES)),
  severity: optional(choice("Only those of this severity", STAKES)),
  format: optional(choice("How to print them (default text)", ["text", "json", "markdown"])),
  ...paging,
};

export interface FindingList {
  /** Open ones first, then by severity. */
  findings: FindingJson[];
  total: number;
  /** With `--format markdown`. */
  markdown: string | null;
}

export const findingsList = defineOperation({
  summary: "List what reviews have found, in the project or in one goal",
  who: "anyone",
  writes: false,
  fields: listFields,
  example: "pawl findings list --status open",
  async run(context: Context, { status, severity, format, ...page }: Parsed<typeof listFields>): Promise<FindingList> {
    const rank = (finding: FindingJson): number => FINDING_STATUSES.indexOf(finding.status);
    const shelved = await inView(context, Number.MAX_SAFE_INTEGER);
    const all = (await presented(context, shelved))
      .filter(
        (finding) =>
          finding.status === (status ?? finding.status) && finding.severity === (severity ?? finding.severity),
      )
      .sort((a, b) => rank(a) - rank(b) || bySeverity(a, b) || byId(a, b));
    const isPage = format === "markdown";
    const findings = all.slice(0, pageSize({ ...page, all: page.all || (isPage && page.limit === undefined) }));
    return { findings, total: all.length, markdown: isPage ? findingsMarkdown(findings) : null };
  },
  text: ({ findings, total, markdown }: FindingList): string =>
    markdown?.trimEnd() ??
    (total === 0
      ? "No findings. Look for some with: pawl review"
      : lines(findingRows(findings), moreRows(findings.length, total))),
});

async function shown(context: Context, typed: string): Promise<{ finding: FindingJson }> {
  const [latest] = await copiesOf(context, typed);
  const unlanded = await context.store.read((reader) => unlandedAmong(reader, [latest]));
  return { finding: findingJson(latest.entry, latest.goal, unlanded.size > 0) };
}

export const findingsShow = defineOperation({
  summary: "Show a finding: who reported it, and how its fix is known",
  who: "anyone",
  writes: false,
  fields: { finding: findingField },
  positional: ["finding"],
  run: (context: Context, { finding }: { finding: string }): Promise<{ finding: FindingJson }> =>
    shown(context, finding),
  text: ({ finding }: { finding: FindingJson }): string => lines(findingText(finding)),
});

const markFields = {
  finding: findingField,
  status: choice("What it is from now on", FINDING_STATUSES),
  reason: optional(text("TEXT", "Why. For open, how it is to be fixed", LIMITS.prose)),
};

export const findingsMark = defineOperation({
  summary: "Dismiss a finding, call it fixed, or open it again",
  who: "owner",
  writes: true,
  fields: markFields,
  positional: ["finding", "status"],
  example: 'pawl findings mark SR-20300131-001 wont_fix --reason "The caller checks this"',
  async run(
    context: Context,
    { finding, status, reason }: Parsed<typeof markFields>,
  ): Promise<{ finding: FindingJson }> {
    const [decision, copies] = [
      { status, reason: await masked(reason ?? null, context.env) },
      await copiesOf(context, finding),
    ];
    for (const { entry, goal, project } of copies.toReversed()) {
      const isLatest = entry === copies[0].entry;
      if (goal === null) await keepFindings(context, project, [entry], [mark(structuredClone(entry), decision)]);
      else {
        await hearAnswers(context, goal);
        // A goal that has ended keeps its own account, unless that is the latest.
        const propose = (view: LoopView): ReturnType<typeof marked> | undefined =>
          isLatest || view.goal.status === "active" ? marked(view, entry.id, decision) : undefined;
        await consult(context, goal, { propose });
      }
    }
    return shown(context, finding);
  },
  text: ({ finding }: { finding: FindingJson }): string => lines(findingRows([finding])),
});
