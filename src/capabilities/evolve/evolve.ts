import { SIZE } from "../../kernel/limits.ts";
import { clipBytes } from "../../kernel/text.ts";
import { readVerdict } from "../../kernel/transitions/reviews.ts";
import type { ErrandBrief } from "../../views/briefs/errand-brief.ts";
import { defineCapability, type Files, type Offer } from "../capability.ts";
import { fixBrief, reviewBrief, verifyBrief } from "./briefs.ts";
import { hear } from "./decisions.ts";
import { EVOLVE, type Finding, isWorkable } from "./finding.ts";
import { findingJson } from "./finding-json.ts";
import { findingsMarkdown } from "./finding-text.ts";
import type { Loop, LoopView, Task } from "./loop.ts";
import { objectToFix, undeclined } from "./objections.ts";
import { partsOf } from "./parts.ts";
import { readOtherFiles, readReview, readTriage } from "./read-answers.ts";
import { step } from "./step.ts";

async function brief(task: Task, { goal, entries, others }: LoopView, project: Files): Promise<ErrandBrief> {
  const { scope } = goal;
  if (task.role === "review") {
    const part = (await partsOf(task.target, project))[task.part] ?? { files: [], text: "" };
    return reviewBrief({
      reviewer: task.reviewer,
      part,
      isDiff: task.target.since !== null,
      known: [...entries, ...others],
    });
  }
  const ids = task.role === "work" ? task.findings.map(({ id }) => id) : [task.finding];
  const findings = ids.flatMap((id) => entries.find((finding) => finding.id === id && isWorkable(finding)) ?? []);
  const [finding] = findings;
  if (task.role === "work" || !finding) return fixBrief(findings, scope);
  const commit = finding.fix?.commit;
  const patches = commit ? [...(await project.patches(`${commit}^`, commit)).values()] : [];
  const texts = await project.texts(goal.head?.commit ?? "", finding.files);
  const code = Array.from(texts, ([file, text]) => `==> ${file} <==\n${text}`);
  const [patch = "", files = ""] = [patches, code].map((each) => clipBytes(each.join("\n"), SIZE.reviewBytes / 2));
  return verifyBrief(finding, scope, patch, files);
}

export const evolve = defineCapability<Loop, Task, Finding>({
  name: EVOLVE,
  summary: "Review, fix and verify, round by round, until the code is clean",
  hear,
  step,
  brief,
  read(task: Task, said: unknown, roots: readonly string[]): { value: unknown } | { fault: string } {
    if (task.role === "work") {
      const ids = task.findings.map(({ id }) => id);
      return { value: { triage: readTriage(said, ids), other_files: readOtherFiles(said) } };
    }
    const value =
      task.role === "review"
        ? readReview(said, roots)
        : (readVerdict(said) ?? "it must have pass, as true or false, and a reason.");
    return typeof value === "string" ? { fault: value } : { value };
  },
  object: async (task: Task, { entries }: LoopView, offer: Offer, project: Files): Promise<string | undefined> =>
    task.role === "work" ? objectToFix(task, entries, offer, project) : undefined,
  describe(task: Task, said: unknown): { subject: string; trailers: string[] } {
    const [first, ...rest] = task.role === "work" ? undeclined(task.findings, said) : [];
    const subject = `fix: ${first?.id}${rest.length > 0 ? ` and ${rest.length} more` : ""}, ${first?.summary}`;
    return { subject, trailers: [first ?? [], rest].flat().map(({ id }) => `Pawl-Finding: ${id}`) };
  },
  pages: (findings: readonly Finding[]): Record<string, string> => ({
    "FINDINGS.md": findingsMarkdown(findings.map((finding) => findingJson(finding, null))),
  }),
});
