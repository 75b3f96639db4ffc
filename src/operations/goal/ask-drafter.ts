import { candidateSchema } from "../../formats/candidate.ts";
import type { Goal } from "../../kernel/goal.ts";
import type { HostReport } from "../../kernel/host-report.ts";
import { masked } from "../../providers/masking.ts";
import type { Repository } from "../../providers/repository.ts";
import { type DraftFacts, draftPrompt } from "../../views/draft-prompt.ts";
import { askHost } from "../ask-host.ts";
import type { ChosenHost } from "../choose-host.ts";
import type { Context } from "../context.ts";

/** Asks a host for one candidate. Its folder is empty, or for a script a copy of `HEAD`. */
export async function askDrafter(
  context: Context,
  chosen: ChosenHost,
  { id, contract }: Goal,
  repo: Repository | undefined,
  facts: Omit<DraftFacts, "schema">,
): Promise<HostReport> {
  const [{ answersInFile }, schema] = [chosen.host, candidateSchema()];
  const prompt = draftPrompt({ ...facts, schema: answersInFile ? schema : null });
  const head = answersInFile ? await repo?.resolve("HEAD") : undefined;
  const { report } = await askHost(context, chosen, {
    ...{ role: "draft", schema, text: () => ({ prompt, full: prompt }) },
    json: { attempt: facts.unread === null ? 1 : 2, goal: { id, objective: contract.objective }, todo: null },
    files: repo && head && { repo, commit: head.commit },
  });
  return masked(report, context.env);
}
