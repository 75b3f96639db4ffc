import { ENGLISH } from "../../kernel/language.ts";
import { SIZE } from "../../kernel/limits.ts";
import { count } from "../../kernel/text.ts";
import { type Lines, lines } from "../../views/layout.ts";
import { code, words } from "../../views/literal.ts";
import { section } from "../../views/markdown.ts";
import { line, plain } from "../../views/plain.ts";
import { cutOff, frontier, type Lead } from "./frontier.ts";
import { type Branch, type Exploration, type Finding, type Graph, LIMITS } from "./graph.ts";
import { checkInWords, deadEndInWords, endInWords, placeOf, scoreInWords, standingInWords } from "./labels.ts";
import { sorted, standingOf } from "./standing.ts";

export function newsOf(graph: Graph, back: readonly Branch[], sent: readonly Lead[]): string[] {
  const result = (branch: Branch): string =>
    lines(
      standingInWords(standingOf(graph, branch), ENGLISH),
      branch.deadEnd && deadEndInWords(branch.deadEnd, ENGLISH),
    ).replace("\n", ". ");
  return [
    ...back.map((branch) => line(`${branch.id}: ${result(branch)}`)),
    ...sent.map((lead) => `${lead.branch.id} is next, with a score of ${scoreInWords(lead, ENGLISH)}`),
  ];
}

export function summaryOf(graph: Graph, data: Exploration): string {
  const tallies = Object.entries(sorted(graph)).map(([name, all]) => {
    const unchecked = name === "open" ? 0 : all.filter(({ basis }) => basis === "unchecked").length;
    return `${all.length} ${name}${unchecked > 0 ? ` (${unchecked} on unchecked sources)` : ""}`;
  });
  return `${tallies.join(", ")}, after ${data.spent} of ${count(data.budget, "turn")}. ${endInWords(data, ENGLISH)}`;
}

/** What Pawl says comes first, in bold, which no one else's words can be. */
function sourceRow({ id, source }: Finding): string {
  const place = placeOf(source);
  const cited = [place, place && source.quote].flatMap((text) => (text ? code(plain(text)) : []));
  return `- ${id} **${checkInWords(source, ENGLISH)}** ${cited.join(": ")}`.trimEnd();
}

export function reportMarkdown(graph: Graph, data: Exploration): string {
  const [{ supported, refuted, open }, leads, cut] = [sorted(graph), frontier(graph), cutOff(graph)];
  const said = (text: string): string => words(text, 2 * LIMITS.text);
  const entry = (branch: Branch): Lines => {
    const { id, text, parents, visits, failures, deadEnd } = branch;
    const marks = [
      standingInWords(standingOf(graph, branch), ENGLISH),
      parents.length > 0 && `from ${parents.join(", ")}`,
      visits.length + failures.length === 0 && "it has had no turn of its own",
      deadEnd ? "a dead end" : cut.has(id) && "below a pruned branch",
    ];
    const evidence = graph.evidence(branch).map(({ stance, text, finding: { id, source } }) => {
      const place = placeOf(source);
      return `  - **${stance}, ${checkInWords(source, ENGLISH)}** (${id}${place ? `, ${code(plain(place))}` : ""}): ${said(text)}`;
    });
    return [`- **${id}** (${marks.filter(Boolean).join("; ")}): ${said(text)}`, evidence];
  };
  const part = (title: string, branches: Branch[]): string | false =>
    section(title, branches.length > 0 ? branches.map(entry) : ["Nothing."]);
  const answered = graph.branches.filter((branch) => standingOf(graph, branch).status === "answered");
  const deadEnds = graph.branches.flatMap(({ id, text, deadEnd }) =>
    deadEnd ? [`- **${id}**: ${said(text)}`, `  - ${said(deadEndInWords(deadEnd, ENGLISH))}`] : [],
  );
  return `${lines(
    `# ${words(data.question, SIZE.objective)}\n\n${summaryOf(graph, data)}`,
    data.end === "budget" && `${count(leads.length, "branch", "branches")} could take another turn.`,
    data.omitted > 0 &&
      `${count(data.omitted, "branch or finding", "branches or findings")} found no room in the graph.`,
    data.commit !== null &&
      `\nPawl looked for each quote from a file at commit ${data.commit.slice(0, 12)}, and opened no address. What a source shows is an agent's reading.`,
    [part("Supported", supported), part("Refuted", refuted), part("Still open", open)],
    section("Dead ends", deadEnds),
    section("Questions with an answer", answered.map(entry)),
    section("Sources", graph.findings.map(sourceRow)),
  )}\n`;
}
