import { isAbsolute, join, relative } from "node:path";
import { EVOLVE, type Finding, inOrder } from "../../capabilities/evolve/finding.ts";
import { findingJson } from "../../capabilities/evolve/finding-json.ts";
import { merge } from "../../capabilities/evolve/merge.ts";
import type { Target } from "../../capabilities/evolve/parts.ts";
import { type ReviewJson, reviewText } from "../../capabilities/evolve/review-text.ts";
import { panelOf } from "../../capabilities/evolve/reviewers.ts";
import { sarifOf } from "../../capabilities/evolve/sarif.ts";
import { isHigher, STAKES } from "../../kernel/attention.ts";
import { badInput } from "../../kernel/errors.ts";
import { SIZE } from "../../kernel/limits.ts";
import { globFault } from "../../kernel/paths.ts";
import { quoted } from "../../kernel/text.ts";
import { addUsage, NO_USAGE } from "../../kernel/turn.ts";
import type { Repository } from "../../providers/git/repository.ts";
import { entriesOf, latestOfEach, type Shelved } from "../../store/entries.ts";
import { filesOf } from "../../verify/capability-files.ts";
import { numbersOf } from "../../verify/capability-providers.ts";
import { usageJson } from "../../views/turn-json.ts";
import { choosePanel } from "../choose-host.ts";
import type { Context } from "../context.ts";
import { choice, duration, glob, number, optional, repeated, text } from "../fields.ts";
import { findProject } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { reviewerFields, reviewersNamed } from "../runner-fields.ts";
import { repositoryOf } from "../site.ts";
import { reviewAll } from "./review-round.ts";
import { keepFindings, unlandedAmong } from "./shelf.ts";
import { commitOf, forkOf, partsToReview } from "./target.ts";

const fields = {
  paths: repeated(text("PATH", "Files or folders to read whole (default: your uncommitted changes)", SIZE.path)),
  path: repeated(glob("The same, from the project's root")),
  range: optional(text("A..B", "Review the commits that B has and A lacks. Paths narrow it", SIZE.title)),
  ...reviewerFields,
  format: optional(choice("How to print it (default text)", ["text", "json", "sarif"])),
  fail_on: optional(choice("Exit 3 if it reports an open finding of this severity or higher", STAKES)),
  parallel: optional(
    number("N", `Run up to this many reviews at once (default ${SIZE.liveErrands})`, {
      min: 1,
      max: SIZE.liveErrands,
      whole: true,
    }),
  ),
  turn_timeout: optional(duration("How long one review may take (default 30m)")),
};
type Input = Parsed<typeof fields>;

/** As the shell means it: from the folder that the command is given in. */
function fromRoot(root: string, cwd: string, typed: string): string {
  const [, not = "", path = ""] = /^(!?)(.*)$/s.exec(typed) ?? [];
  const glob = not + (relative(root, isAbsolute(path) ? path : join(cwd, path)) || ".");
  if (globFault(glob) === undefined) return glob;
  throw badInput("bad_value", `${quoted(typed, 200)} is outside the project.`, `Name files in ${root}`);
}

async function targetOf({ cwd }: Context, repo: Repository, { range, ...input }: Input): Promise<Target> {
  const paths = [
    ...(input.paths ?? []).map((typed) => fromRoot(repo.checkout.root, cwd, typed)),
    ...(input.path ?? []),
  ];
  if (range !== undefined) {
    const [, from = range, to] = /^(.*?)\.{2,3}(.*)$/.exec(range) ?? [];
    const commit = await commitOf(repo, to || "HEAD");
    return { commit, since: await forkOf(repo, from || "HEAD", commit), paths };
  }
  const { commit } = (await repo.snapshot()).snapshot;
  const isWhole = paths.some((glob) => !glob.startsWith("!"));
  return { commit, since: isWhole ? null : ((await repo.resolve("HEAD"))?.commit ?? null), paths };
}

export const review = defineOperation({
  summary: "Have independent reviewers read your changes, commits or files once. Nothing is fixed",
  who: "owner",
  writes: true,
  stoppable: true,
  fields,
  positional: ["paths"],
  example: "pawl review --range main..HEAD --format sarif > review.sarif",
  async run(context: Context, input: Input): Promise<ReviewJson> {
    const { store, env } = context;
    const project = await findProject(context);
    const repo = repositoryOf(context, project);
    const [files, target] = [filesOf({ repo, env }), await targetOf(context, repo, input)];
    const parts = await partsToReview(target, files);
    const panel = parts.length > 0 ? panelOf(await choosePanel(context, reviewersNamed(input), null, null)) : [];
    const shelved = (): Promise<Shelved<Finding>[]> =>
      store.read(async (reader) => latestOfEach(await entriesOf<Finding>(reader, EVOLVE, { project })));
    const known = (await shelved()).map(({ entry }) => entry);
    const round = {
      project,
      repo,
      target,
      parts,
      panel,
      known,
      timeoutMs: input.turn_timeout,
      parallel: input.parallel,
    };
    const reviewed = await reviewAll(context, round);

    const reviews = reviewed.flatMap(({ reviewer, review }) =>
      typeof review === "string" ? [] : { ...review, reviewer },
    );
    // Another review may have ended meanwhile.
    const latest = await shelved();
    const merging = {
      own: [],
      others: latest.map(({ entry }) => entry),
      round: 1,
      tree: target.commit,
      now: await store.read(async ({ now }) => now),
    };
    const { seen, omitted } = await merge(merging, reviews, { ...files, numbers: numbersOf(context) });
    // A fault has not come back to code that its fix has yet to reach.
    const unlanded = await store.read((reader) => unlandedAmong(reader, latest));
    await keepFindings(
      context,
      project,
      merging.others,
      seen.filter(({ id }) => !unlanded.has(id)),
    );
    const findings = inOrder(seen).map((finding) => findingJson(finding, null));
    const failures = reviewed.flatMap(({ review }) => (typeof review === "string" ? review : []));
    const isFound = findings.some(
      ({ status, severity }) => status === "open" && input.fail_on && !isHigher(input.fail_on, severity),
    );
    return {
      stop:
        failures.length > 0
          ? "review_failed"
          : parts.length === 0
            ? "nothing_to_review"
            : isFound
              ? "found"
              : "reviewed",
      ...{ findings, omitted: omitted.count, files: new Set(parts.flatMap((part) => part.files)).size },
      ...{ reviewers: panel.map(({ name }) => name), failures },
      usage: usageJson(reviewed.map(({ usage }) => usage).reduce(addUsage, NO_USAGE)),
      sarif: input.format === "sarif" ? sarifOf(findings, failures, omitted.count) : null,
    };
  },
  text: reviewText,
  isNotNow: ({ stop }: ReviewJson): boolean => stop === "review_failed" || stop === "found",
});
