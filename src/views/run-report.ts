import { lines } from "./layout.ts";
import { bullets, fenced, inline, section } from "./markdown.ts";
import type { EvidenceJson, TurnJson } from "./turn-json.ts";
import { evidenceInWords, turnFacts } from "./turn-text.ts";

/** One turn in Markdown: Pawl's verdict and evidence, apart from what the agent claimed. */
export function runReport(turn: TurnJson, evidence: readonly EvidenceJson[]): string {
  const runs = evidence.map((run) =>
    section(`${run.purpose === "setup" ? "Setup" : "Check"}: ${inline(run.command)}`, [
      `It ${evidenceInWords(run)}.`,
      run.output.trim() !== "" && `\n${fenced(run.output)}`,
    ]),
  );
  return `${lines(`# ${turn.id}: ${inline(turn.title)}`, "", bullets(turnFacts(turn)), runs)}\n`;
}
