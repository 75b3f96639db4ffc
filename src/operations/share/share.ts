import { resolve } from "node:path";
import { commitsInUse } from "../../kernel/commits-in-use.ts";
import { badInput, refusal } from "../../kernel/errors.ts";
import { type Goal, isCurrent } from "../../kernel/goal.ts";
import { quoted, some } from "../../kernel/text.ts";
import { isFolder } from "../../providers/files.ts";
import { addClone, NO_REMOTE } from "../../providers/git/clones.ts";
import { Remote, withoutCredentials } from "../../providers/git/remote.ts";
import type { Repository } from "../../providers/git/repository.ts";
import { allGoals } from "../../store/browse.ts";
import { hasContents, type PlacedProject, type SharedProject, sharedProjects } from "../../store/projects.ts";
import { newId } from "../../store/rows.ts";
import { keep, missingCommits } from "../../verify/refs.ts";
import { leaksBetween } from "../../verify/sharing.ts";
import type { Context } from "../context.ts";
import { repositoryOf, siteOf } from "../site.ts";
import { remotesIn } from "./recognise.ts";

/** The remote says which projects it serves: a ref for each, by its identity, at its first commit. No goal's id has an @. */
export const IDENTITIES = "refs/pawl/@project/";

/** A remote's name stays one, so that git's settings for it hold. */
async function remoteNamed(
  { cwd }: Context,
  { git }: Repository,
  given: string,
): Promise<[remote: string, url: string]> {
  const remotes = await remotesIn(git);
  const named = remotes.get(given);
  if (named !== undefined) return [given, named.includes(":") ? named : resolve(git.folder, named)];
  if (/^[^-\s][^:\s]*:(?!:)/.test(given)) return [given, given];
  if (isFolder(resolve(cwd, given))) return [resolve(cwd, given), resolve(cwd, given)];
  const hint =
    remotes.size > 0
      ? `Give a URL, or one of its remotes: ${some([...remotes.keys()])}`
      : "Give a URL, or add one with git remote add.";
  throw badInput("bad_value", `This repository has no remote ${quoted(given)}.`, hint);
}

async function firstCommitOf(repo: Repository): Promise<string> {
  if ((await repo.git.ask(["rev-parse", "--is-shallow-repository"])) === "true")
    throw refusal(
      "shallow_clone",
      "This clone lacks a part of its history.",
      "Run git fetch --unshallow, then connect again.",
    );
  const first = await repo.git.ask(["rev-list", "--first-parent", "--max-parents=0", "HEAD"]);
  if (first) return first;
  throw refusal("no_git", `${repo.checkout.root} has no commit.`, "Commit its files, then run again.");
}

async function servedBy(
  remote: Remote,
  { git }: Repository,
  shared: PlacedProject[],
): Promise<PlacedProject | undefined> {
  const identities = await remote.list(IDENTITIES);
  for (const project of shared)
    if (identities.has(project.id) && (await git.hasCommit(project.firstCommit))) return project;
  return undefined;
}

/** Pushes what a goal's work rests on. It may have begun before the project was shared. */
async function pushWork(context: Context, goal: Goal, remote: Remote): Promise<void> {
  const [found, unpushed] = [await siteOf(context, goal.id), []];
  const inUse = await context.store.consider(goal.id, context.caller, commitsInUse);
  const missing = await missingCommits(found, inUse);
  for (const commit of inUse.filter((commit) => !missing.includes(commit))) {
    // What is on none of the owner's branches is an agent's edits, or a snapshot of uncommitted files.
    const own = await found.repo.git.ask([
      "rev-list",
      "--first-parent",
      commit,
      "--not",
      "--exclude=pawl/*",
      "--branches",
      "--remotes",
    ]);
    const base = own ? await found.repo.resolve(`${own.split("\n").at(-1)}^`) : undefined;
    const [leak] = base ? await leaksBetween(found, base.commit, commit) : [];
    if (!leak) await keep({ ...found, unpushed }, commit);
    else
      context.report({
        type: "warning",
        text: `${commit.slice(0, 12)} of ${goal.id} stays on this machine, since ${leak.file} holds something private.`,
      });
  }
  await remote.push(unpushed);
}

function requireFree(goals: Goal[], isJoining: boolean): void {
  const inTheWay = some(goals.flatMap((goal) => (isJoining || goal.liveTurns.length > 0 ? goal.id : [])));
  if (!inTheWay) return;
  if (!isJoining)
    throw refusal(
      "store_in_use",
      `A turn of ${inTheWay} is under way.`,
      "Let it end, or stop its runner. Then connect again.",
    );
  const hint = "Land or cancel those goals first, or connect a fresh clone.";
  throw refusal(
    "other_project",
    `This clone is a project of its own in the store, with work left in ${inTheWay}.`,
    hint,
  );
}

async function stopPushing(
  context: Context,
  root: string,
  own: PlacedProject | undefined,
  goals: Goal[],
): Promise<void> {
  if (!own) return;
  if (context.store.engine.name !== "sqlite") {
    const hint = "Bring the store back to this machine first: pawl store migrate --to sqlite";
    throw refusal("no_remote", "Other machines can reach this store, so its shared projects need their remotes.", hint);
  }
  // The last chance to fetch what other machines did.
  for (const { id } of goals) await siteOf(context, id);
  addClone(context.home, { id: own.id, root, remote: NO_REMOTE });
  context.store.forgetProjects();
}

/** Makes a checkout this machine's clone of the project that a remote serves, or shares it as a new one. */
export async function shareProject(context: Context, root: string, given: string): Promise<void> {
  const { store, home, caller } = context;
  const repo = repositoryOf(context, root);
  // Another machine may have shared it a moment ago, and missing that would make two projects of one.
  store.forgetProjects();
  const [shared, goals] = await store.read(
    async (reader): Promise<[PlacedProject[], Goal[]]> => [
      sharedProjects(reader.db),
      (await allGoals(reader)).filter((goal) => goal.project === root && isCurrent(goal)),
    ],
  );
  const own = shared.find(({ clones }) => clones.some((clone) => clone.root === root));
  if (given === NO_REMOTE) return stopPushing(context, root, own, goals);

  const [name, address] = await remoteNamed(context, repo, given);
  const [remote, url, firstCommit] = [
    new Remote(repo.git, name),
    withoutCredentials(address),
    await firstCommitOf(repo),
  ];
  const served = await servedBy(remote, repo, own ? [own] : shared);
  const isJoining = !own && served !== undefined && served.name !== root;
  const [hasOwn, hasTheirs] = await store.read(async ({ db }) => [
    isJoining && (await hasContents(db, root)),
    isJoining && (await hasContents(db, served.name)),
  ]);
  // Whichever machine connected first, the one that has the goals brings them along.
  const takesOver = hasOwn && !hasTheirs;
  if (!own) requireFree(goals, isJoining && !takesOver);
  const known = own ?? served ?? { name: root, id: newId("project"), firstCommit };
  const project: SharedProject = {
    name: takesOver ? root : known.name,
    id: known.id,
    firstCommit: known.firstCommit,
    url,
  };
  // For a remote that has it already, this only shows that the machine may push.
  await remote.push([`${project.firstCommit}:${IDENTITIES}${project.id}`]);
  const connect = (): void => {
    addClone(home, { id: project.id, root, remote: name });
    store.forgetProjects();
  };
  // A clone with no remote may not touch its goals. One that has an old remote still fetches from that.
  if (own?.clones.some((clone) => clone.root === root && clone.remote === NO_REMOTE)) connect();
  for (const goal of goals) await pushWork(context, goal, remote);
  connect();
  if (!served || takesOver) await store.register(caller, (registry) => registry.shareProject(project, known.name));
  if (hasOwn && hasTheirs)
    context.report({
      type: "warning",
      text: "What this folder had as a project of its own stays apart. See: pawl goal list --all-projects",
    });
  if (own && !served)
    context.report({
      type: "warning",
      text: `The project has moved from ${own.url}. Run the same on its other machines.`,
    });
  store.forgetProjects();
}
