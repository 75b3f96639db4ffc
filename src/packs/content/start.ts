import { content } from "../../capabilities/content/content.ts";
import { LIMITS, newPiece, type Piece, type PieceView, type Terms } from "../../capabilities/content/piece.ts";
import { fateOf, retermed } from "../../capabilities/content/revise.ts";
import { badInput, refusal } from "../../kernel/errors.ts";
import { type Goal, type HostChoice, isFinished } from "../../kernel/goal.ts";
import { SIZE } from "../../kernel/limits.ts";
import { consult } from "../../operations/capability/consult.ts";
import { shownOf } from "../../operations/capability/show.ts";
import { chooseHosts, choosePanel } from "../../operations/choose-host.ts";
import type { Context } from "../../operations/context.ts";
import { optional, repeated, text, whole } from "../../operations/fields.ts";
import { defineOperation, type Parsed } from "../../operations/operation.ts";
import { reviewersNamed } from "../../operations/runner-fields.ts";
import { write } from "../../operations/write.ts";
import { digest } from "../../store/rows.ts";
import { credentialsOf, isAddress, requireCallable } from "../call-flags.ts";
import { earlierGoals } from "../earlier-goals.ts";
import { PACK_RUN, type PackRun, type PackStart, packFields, runPack } from "../run-pack.ts";
import { destinationFields, destinationOf } from "./destination-flags.ts";
import { encodingField } from "./read-text.ts";
import { type ContentJson, contentJson } from "./show.ts";
import { placesOf, readSources } from "./sources.ts";

const fields = {
  objective: text("WORDS", "What to write, and for whom", SIZE.objective),
  source: repeated(text("FILE|URL", "What it may draw on, or - for standard input", SIZE.path), LIMITS.sources),
  encoding: encodingField,
  ...destinationFields,
  max_length: optional(whole("The most characters that it may have", 1, LIMITS.text)),
  max_drafts: optional(whole(`Ask you after this many drafts that fail (default ${LIMITS.drafts})`, 1, 20)),
  ...packFields,
};
type Input = Parsed<typeof fields>;

const pieceOf = (goal: Goal | undefined): Piece | undefined => goal?.capability?.data as Piece | undefined;

/** The unfinished goal that the same words and sources began. One that was cancelled too late bars a second try. */
async function goalToGoOn(context: Context, named: string | undefined, request: string): Promise<Goal | undefined> {
  const { same } = await earlierGoals(context, content.name, named, (goal) => pieceOf(goal)?.request === request);
  for (const { id } of same.every(({ status }) => status === "cancelled") ? same : []) {
    if (fateOf((await shownOf({ ...context, goal: id }, content)).view) === "unsent") continue;
    const message = `The goal ${id} was cancelled when its text may already have been sent.`;
    throw refusal("maybe_published", message, "Look at the destination. To begin again all the same, add: --id NEW");
  }
  return same.find((goal) => !isFinished(goal));
}

async function reviewersOf(context: Context, input: Input, earlier: Goal | undefined): Promise<HostChoice[]> {
  const [named, kept] = [reviewersNamed(input), pieceOf(earlier)?.reviewers];
  if (kept && named.length === 0) return kept;
  const cap = input.max_cost === undefined ? (earlier?.quota.maxCostUsd ?? null) : input.max_cost;
  const [drafter] = await chooseHosts(context, input, earlier, cap);
  const panel = await choosePanel(context, named, drafter.choice, cap);
  return named.length > 0 ? panel : panel.slice(0, 1);
}

async function changeTerms(context: Context, { id }: Goal, terms: Terms, credentials: string[]): Promise<void> {
  await write(context, id, ({ goal: { capability } }) => {
    if (capability) capability.credentials = [...new Set([...(capability.credentials ?? []), ...credentials])];
  });
  if (await consult(context, id, { propose: (view: PieceView) => retermed(view, terms) }))
    context.report({ type: "note", text: "A source or a flag has changed, so any approval is void." });
}

async function prepare(context: Context, input: Input): Promise<PackStart<Piece>> {
  const places = placesOf(context, input.source ?? []);
  if (places.size === 0) throw badInput("missing_value", "No source is named.", "Give each with: --source FILE");
  const request = digest(input.objective, [...places.keys()]);
  const calls = { publish: input.publish, read_back: input.read_back, source: input.source?.filter(isAddress) };
  await requireCallable(context, calls, input);
  const [to, credentials] = [destinationOf(input), credentialsOf(calls, input)];
  const sources = await readSources(context, places.values(), credentials, input.encoding);

  const earlier = await goalToGoOn(context, input.id, request);
  const { maxDrafts = LIMITS.drafts, maxLength = LIMITS.text } = pieceOf(earlier) ?? {};
  const terms = {
    ...{ sources, to, reviewers: await reviewersOf(context, input, earlier) },
    ...{ maxDrafts: input.max_drafts ?? maxDrafts, maxLength: input.max_length ?? maxLength },
  };
  if (earlier) await changeTerms(context, earlier, terms, credentials);
  const criterion = "The text that the owner approved is published";
  return { objective: input.objective, criterion, data: newPiece(request, terms), credentials, same: request };
}

export const contentStart = defineOperation({
  ...PACK_RUN,
  summary: "Draft a text from sources, have it reviewed, and publish it once you approve",
  fields,
  positional: ["objective"],
  example: 'pawl content start "Announce 2.0" --source CHANGELOG.md --publish ./post.sh --read-back "{reply}"',
  async run(context: Context, input: Input): Promise<PackRun & ContentJson> {
    // No code is built, so nothing need be installed unless there is a check to run.
    const setup = input.setup ?? (input.check || input.end_check ? undefined : "none");
    const ran = await runPack(context, { ...input, setup }, content, (run) => prepare(run.context, input));
    return { ...ran, ...(await contentJson({ ...context, goal: ran.goal })) };
  },
});
