import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { badInput, refusal } from "../kernel/errors.ts";
import { count, shellWord, some } from "../kernel/text.ts";
import { amend } from "../kernel/transitions/amend.ts";
import type { Context } from "../operations/context.ts";
import { checkoutOf, findRepository } from "../operations/site.ts";
import { write } from "../operations/write.ts";
import { Git } from "../providers/git/git.ts";
import { guessCheck } from "../providers/project-guess.ts";
import type { Site } from "../verify/site.ts";
import type { Run } from "./run-state.ts";

const ENV_FILES = [".env", ".env.local", ".env.test"];
const SECRET_FILE = /(^|\/)\.env(?!.*(example|sample|template))[^/]*$/;

/** Makes sure that the project has a commit to start from, offering to make the first. */
export async function requireCommit({ context, offer }: Run, project: string): Promise<void> {
  const { env } = context;
  const existing = findRepository(context, project);
  if (await existing?.resolve("HEAD")) return;

  const fault = `${project} ${existing ? "has no commit yet" : "is not a git repository"}`;
  const isTooWide = project === env.HOME || dirname(project) === project;
  if (
    isTooWide ||
    !(await offer(
      `${fault}. ${existing ? "Commit its files" : "Run git init and commit its files"}, except .env files?`,
    ))
  ) {
    const steps = `${existing ? "" : "git init && "}git add -A && git commit -m "first commit"`;
    const hint = isTooWide ? "Run Pawl in a project's own folder." : `Run ${steps}, or add --yes to let Pawl do it.`;
    throw refusal("no_git", `${fault}, and Pawl verifies work as commits.`, hint);
  }
  if (!existing) await Git.in(project, env).run(["init", "-q"]);
  const repo = findRepository(context, project);
  if (!repo) throw refusal("no_git", `${fault}.`, "Run git init yourself.");
  const files = await repo.git.list(["ls-files", "-z", "--others", "--exclude-standard", "--", "*.env*"]);
  const tree = await repo.withFilesStaged(
    async (_git, tree) => tree,
    files.filter((path) => SECRET_FILE.test(path)),
  );
  await repo.setRef("HEAD", (await repo.commit(tree, [], "chore: first commit\n")).commit);
  await repo.git.run(["reset", "-q"]);
}

export function likelyCheck(context: Context, project: string): string | undefined {
  return guessCheck(checkoutOf(context, project)?.root ?? project);
}

/** The project's test command, if the owner agrees to it. Pawl runs no command that was only guessed. */
export async function proposeCheck(
  { context, offer }: Run,
  project: string,
  { isRequired = false } = {},
): Promise<string> {
  const check = likelyCheck(context, project);
  if (check !== undefined && (await offer(`No --check was given. Is the goal done when "${check}" passes?`)))
    return check;
  const without = "For work that no command can check, add --check none, or have it drafted: pawl goal draft WORDS";
  const hint = check
    ? `This project's tests seem to run with ${check}. Add --check ${shellWord(check)}, or --yes.`
    : "Add --check COMMAND.";
  const message = "Pawl needs a command that says when the goal is done.";
  const error = badInput("check_needed", message, isRequired ? hint : `${hint} ${without}`);
  error.fields.proposed_check = check ?? null;
  throw error;
}

/** Worktrees hold only what git tracks, and many tests need the project's `.env`. */
export async function offerEnvFiles({ context, offer }: Run, { goal, repo }: Site): Promise<void> {
  const lacking: string[] = [];
  for (const name of ENV_FILES.filter(
    (name) => !goal.contract.copy.includes(name) && existsSync(join(goal.project, name)),
  )) {
    if (!(await repo.hasFile("HEAD", name))) lacking.push(name);
  }
  if (lacking.length === 0) return;
  const copy = [...goal.contract.copy, ...lacking];
  if (
    await offer(
      `Copy ${some(lacking)}, which git does not track, into the worktrees? The agent and the checks could then read it.`,
    )
  ) {
    await write(context, goal.id, (state) => amend(state, { copy }));
    return;
  }
  const flags = copy.map((path) => `--copy ${shellWord(path)}`).join(" ");
  context.report({
    type: "warning",
    text: `The worktrees lack ${some(lacking)}, which git does not track. If checks need it: pawl goal edit ${goal.id} ${flags}`,
  });
}

export async function warnOfUncommitted({ context }: Run, { repo, goal }: Site): Promise<void> {
  const files = (await repo.uncommittedFiles()).filter((path) => !goal.contract.copy.includes(path));
  if (files.length === 0) return;
  const left = `The run starts from HEAD, without ${count(files.length, "uncommitted change")} (${some(files, 3)}).`;
  const text = goal.capability?.isPushed ? left : `${left} --with-uncommitted includes them.`;
  context.report({ type: "warning", text });
}
