import { refusal } from "../../kernel/errors.ts";
import { isWithin } from "../../kernel/paths.ts";
import { checkoutAround, projectRootOf } from "../../providers/git/checkout.ts";
import { addClone } from "../../providers/git/clones.ts";
import { Git } from "../../providers/git/git.ts";
import { placeOfRemote } from "../../providers/git/remote.ts";
import type { PlacedProject } from "../../store/projects.ts";
import type { Context } from "../context.ts";

/** The checkout's remotes, each with its URL. */
export async function remotesIn(git: Git): Promise<Map<string, string>> {
  const listed = (await git.ask(["config", "--get-regexp", "^remote\\..*\\.url$"])) ?? "";
  return new Map(Array.from(listed.matchAll(/^remote\.(\S+)\.url (.+)$/gm), ([, name = "", url = ""]) => [name, url]));
}

/** Takes the caller's checkout for a clone of a shared project if it has that project's remote and first commit. */
export async function recogniseClone(context: Context, shared: readonly PlacedProject[]): Promise<void> {
  const { cwd, home, store } = context;
  const checkout = checkoutAround(cwd);
  const root = checkout && projectRootOf(checkout);
  // Pawl's own worktrees look like clones.
  if (!root || isWithin(root, home) || shared.some(({ clones }) => clones.some((clone) => clone.root === root))) return;
  const namesake = shared.find(({ name }) => name === root);
  if (!namesake && (await store.read((reader) => reader.goalNames(root))).length > 0) return;

  const git = Git.in(root, context.env);
  const remotes = [...(await remotesIn(git))];
  for (const project of namesake ? [namesake] : shared) {
    const [remote] = remotes.find(([, url]) => placeOfRemote(url) === placeOfRemote(project.url)) ?? [namesake?.url];
    if (remote === undefined || !(await git.hasCommit(project.firstCommit))) continue;
    addClone(home, { id: project.id, root, remote });
    store.forgetProjects();
    return;
  }
  if (!namesake) return;
  const message = `The store knows ${root} as the shared project of ${namesake.url}, and this is another repository.`;
  throw refusal("other_project", message, "Move this one to another folder, or put a clone of that project here.");
}
