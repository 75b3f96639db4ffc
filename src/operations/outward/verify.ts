import { resolve } from "node:path";
import { newContract } from "../../kernel/contract.ts";
import { SECOND } from "../../kernel/duration.ts";
import { type PawlError, refusal } from "../../kernel/errors.ts";
import type { Snapshot } from "../../kernel/evidence.ts";
import { newGoal } from "../../kernel/goal.ts";
import { SIZE } from "../../kernel/limits.ts";
import { DEFAULT_QUOTA } from "../../kernel/quota.ts";
import { gapsIn, type Recheck, rechecksOf } from "../../kernel/recheck.ts";
import { some } from "../../kernel/text.ts";
import { checkoutAround } from "../../providers/git/checkout.ts";
import { Repository } from "../../providers/git/repository.ts";
import { masked } from "../../providers/masking.ts";
import { readInput } from "../../providers/read-input.ts";
import { readReceipt } from "../../verify/receipt/read.ts";
import { findSnapshot, runRechecks } from "../../verify/receipt/recheck.ts";
import { claimText, commandsText, type Verification, verifyText } from "../../views/verify-text.ts";
import type { BareContext } from "../context.ts";
import { duration, glob, optional, repeated, text, toggle } from "../fields.ts";
import { defineOperation, type Parsed } from "../operation.ts";

const MOST_MIB = 32;

const fields = {
  receipt: text("RECEIPT", "A file with a receipt in it, as Markdown or JSON, or - for standard input", SIZE.path),
  yes: toggle("Run its commands without asking"),
  timeout: optional(duration("How long each command may take (default: as the receipt says)")),
  copy: repeated(glob("An ignored file of yours that the checks need, such as .env", "PATH")),
};

function repositoryOf({ cwd, env, home }: BareContext): Repository {
  const checkout = checkoutAround(cwd);
  if (checkout) return new Repository(checkout, env, home);
  throw refusal("no_git", `${cwd} is not in a git repository.`, "Run it in a clone of the project, or use -C DIR.");
}

async function findWork(repo: Repository, head: Snapshot): Promise<Snapshot> {
  const work = await findSnapshot(repo, head);
  if (work) return work;
  const message = `This clone has neither the commit ${head.commit} nor another with the tree ${head.tree}.`;
  const hint = `Fetch the work's branch, or: git fetch origin ${head.commit}. Work that was rebased onto other changes is another tree, and needs a new receipt.`;
  throw refusal("tree_missing", message, hint);
}

function refutation(result: Verification, refuted: Recheck[]): PawlError {
  const names = [...new Set(refuted.map(({ criterion }) => criterion))];
  const output = refuted.slice(0, 1).map((first) => `${first.output?.trimEnd()}\n${claimText(first)}`);
  const hint =
    "If the checks need files, tools or time that they lack here, see --copy and --timeout. Otherwise do not trust it.";
  const beside = { ...result, verdict: "refuted", output: output.join().trimStart() };
  return refusal("claim_refuted", `The receipt does not hold for ${some(names)}.`, hint, beside);
}

export const verify = defineOperation({
  summary: "Check a receipt again in any clone, by running its commands on its tree",
  // It runs what a file says, which only the owner may approve.
  who: "owner",
  writes: false,
  storeless: true,
  stoppable: true,
  fields,
  positional: ["receipt"],
  example: "pawl verify receipt.md",
  async run(context: BareContext, input: Parsed<typeof fields>): Promise<Verification> {
    const path = input.receipt === "-" ? "-" : resolve(context.cwd, input.receipt);
    const { claims, leftOut } = readReceipt(await readInput(path, MOST_MIB, context.signal));
    const repo = repositoryOf(context);
    const work = claims.head && (await findWork(repo, claims.head));
    const start = claims.start ? await findSnapshot(repo, claims.start) : undefined;
    const rechecks = rechecksOf(claims, start !== undefined);
    const due = rechecks.filter(({ detail }) => detail === "");
    const setup = due.length > 0 && claims.setup ? claims.setup.command : null;
    const result: Verification = {
      verdict: "not_run",
      work,
      is_head: work !== null && work.tree === (await repo.resolve("HEAD"))?.tree,
      commands: [
        ...(setup === null ? [] : [{ purpose: "setup", command: setup } as const]),
        ...[...new Set(due.map(({ command }) => command))].map((command) => ({ purpose: "check", command }) as const),
      ],
      claims: rechecks,
      gaps: [],
    };

    if (due.length > 0) {
      const isAllowed = input.yes || (await context.confirm?.(`${commandsText(result)}\nRun them?`));
      if (!isAllowed) return { ...result, gaps: ["Its commands were not approved. --yes runs them without asking."] };
      const checkTimeoutMs = input.timeout ?? claims.timeout_seconds * SECOND;
      const contract = { ...newContract("Verify a receipt", setup), checkTimeoutMs, copy: input.copy ?? [] };
      const goal = newGoal("receipt", repo.checkout.root, contract, DEFAULT_QUOTA, 0);
      const snapshots = { passes: work ?? undefined, red_before: start };
      await runRechecks({ ...context, goal, repo, wrapper: [] }, due, snapshots);
    }
    const refuted = rechecks.filter(({ holds }) => holds === false);
    for (const recheck of refuted) recheck.output = await masked(recheck.output, context.env);
    const gaps = gapsIn(claims, leftOut, rechecks);
    if (refuted.length > 0) throw refutation({ ...result, gaps }, refuted);
    return { ...result, gaps, verdict: gaps.length === 0 ? "verified" : "incomplete" };
  },
  text: verifyText,
  isNotNow: ({ verdict }: Verification): boolean => verdict !== "verified",
});
