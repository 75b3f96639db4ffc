import { type Candidate, candidateSchema, filledKeys, type Grounds, readCandidate } from "../../formats/candidate.ts";
import { goalFileOf } from "../../formats/goal-file.ts";
import { contractErrors } from "../../kernel/contract.ts";
import { iso } from "../../kernel/duration.ts";
import { type PawlError, refusal } from "../../kernel/errors.ts";
import { type Goal, isUnconfirmed, nextRevision } from "../../kernel/goal.ts";
import type { GoalState } from "../../kernel/goal-state.ts";
import type { HostEnd, HostReport } from "../../kernel/host-report.ts";
import { PATIENCE } from "../../kernel/limits.ts";
import type { Draft, Source } from "../../kernel/spec/draft.ts";
import type { Spec } from "../../kernel/spec/spec.ts";
import { draftingOf, needsRepair, type Proposed, pendingDraft, recordDraft } from "../../kernel/transitions/drafts.ts";
import { currentSpec } from "../../kernel/transitions/steps.ts";
import { addUsage, NO_USAGE, type Usage } from "../../kernel/turn.ts";
import type { Repository } from "../../providers/git/repository.ts";
import { masked } from "../../providers/masking.ts";
import { projectSummary } from "../../providers/project-summary.ts";
import { type DraftFacts, draftPrompt } from "../../views/briefs/draft-prompt.ts";
import { askHost } from "../ask-host.ts";
import type { ChosenHost } from "../choose-host.ts";
import type { Context } from "../context.ts";
import { findRepository } from "../site.ts";
import { requireApproval } from "../work/lacking.ts";
import { look, write } from "../write.ts";

/** What the next draft starts from: the latest one, the confirmed goal, or what a new goal's flags gave. */
function startingPoint(state: GoalState): Pick<Draft, "spec" | "sources" | "base"> {
  const { goal } = state;
  const draft = pendingDraft(state);
  if (draft) return draft;
  const spec: Spec = isUnconfirmed(goal) ? { contract: goal.contract, steps: [] } : currentSpec(state);
  const sourceOf = (key: string): Source => (key === "setup" ? "project" : "owner");
  return {
    spec,
    base: isUnconfirmed(goal) ? null : spec,
    sources: Object.fromEntries(filledKeys(spec).map((key) => [key, sourceOf(key)])),
  };
}

/** Asks a host for one candidate. Its folder is empty, or for a script a copy of `HEAD`. */
async function askDrafter(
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

function failure({ id }: Goal, end: HostEnd, why: string): PawlError {
  const hint = `Your words and the last good revision are kept. Try again, perhaps with another --host or --model: pawl goal clarify ${id}`;
  const fields = { goal: { id }, output: end.kind === "failed" ? end.output : "" };
  if (end.kind === "interrupted") return refusal("interrupted", "The draft was stopped.", hint, fields);
  if (end.kind === "rate_limited") return refusal("host_failure", "The host hit a rate limit.", hint, fields);
  if (end.kind === "failed") return refusal("host_failure", why, hint, fields);
  return refusal("bad_draft", `The model's answer could not be read, twice: ${why}`, hint, fields);
}

/** An answer that cannot be read, or a crash, gets one more try. What both cost is counted. */
async function candidateFrom(
  context: Context,
  drafter: ChosenHost,
  goal: Goal,
  ask: (unread: string | null) => Promise<HostReport>,
  grounds: Grounds,
): Promise<Candidate & Pick<Proposed, "model">> {
  let [usage, unread]: [Usage, string | null] = [NO_USAGE, null];
  for (;;) {
    const { end, responseId = null, ...report } = await ask(unread);
    usage = addUsage(usage, report.usage);
    const model = { host: drafter.choice.name, responseId, usage };
    const read =
      end.kind === "answer" ? readCandidate(end.value, grounds) : { fault: "reason" in end ? end.reason : "" };
    if (!("fault" in read)) return { ...read, model };
    const mayPass = end.kind === "answer" || end.kind === "malformed" || (end.kind === "failed" && !end.permanent);
    if (unread !== null || !mayPass) {
      await write(context, goal.id, (state) =>
        state.emit("draft.failed", { ...model, revision: nextRevision(goal), reason: read.fault }),
      );
      throw failure(goal, end, read.fault);
    }
    unread = read.fault;
    context.report({ type: "warning", text: `Asking once more: ${unread}` });
  }
}

/** Makes the next revision from all that the owner has said. Faults of the plan alone go back to the model. */
export async function redraft(context: Context, id: string, drafter: ChosenHost): Promise<void> {
  // The drafter may be one that the goal has stored.
  await requireApproval(context, await look(context, id, (state) => state.goal));
  let repairs: Draft["errors"] = [];
  for (let round = 0; ; round++) {
    const { goal, words, heard, start, now } = await write(context, id, (state) => {
      const drafting = Object.assign(draftingOf(state), {
        drafter: { ...drafter.choice, model: drafter.settings.model },
      });
      return {
        goal: state.goal,
        words: drafting.words,
        heard: drafting.heard,
        start: startingPoint(state),
        now: state.now,
      };
    });
    const repo = findRepository(context, goal.project);
    const tracked = repo ? await repo.git.list(["ls-files", "-z"]) : null;
    const project = projectSummary(repo?.checkout.root ?? goal.project, tracked, start.spec.contract.setup);

    const isFirst = goal.contract.revision === 0;
    // Mending a plan must not drop the criterion that it failed to cover, and a first draft keeps the owner's flags.
    const isOnlyPlan = repairs.length > 0 && contractErrors(start.spec.contract).length === 0;
    const isFixed = (key: string): boolean =>
      isOnlyPlan ? key !== "plan_steps" : isFirst && key !== "goal" && start.sources[key] === "owner";
    const facts: Omit<DraftFacts, "schema" | "unread"> = {
      ...{ words, project, repairs, today: iso(now).slice(0, 10), isConfirmed: !isUnconfirmed(goal) },
      previous: isFirst ? null : goalFileOf(id, start.spec),
    };
    context.report({
      type: "note",
      text: `${repairs.length > 0 ? "Mending the plan" : "Drafting"} with ${drafter.choice.name}…`,
    });
    const ask = (unread: string | null): Promise<HostReport> =>
      askDrafter(context, drafter, goal, repo, { ...facts, unread });
    const grounds = { previous: start.spec, sources: start.sources, isFixed, words, heard, project };
    const mayRepair = round < PATIENCE.planRepairs;
    const candidate = await candidateFrom(context, drafter, goal, ask, grounds);
    const basis = { revision: nextRevision(goal), heard: words.length };
    const draft = await write(context, id, (state) =>
      recordDraft(state, { ...candidate, base: start.base, basis, mayRepair }),
    );
    if (!mayRepair || !needsRepair(draft)) return;
    repairs = draft.errors;
  }
}
