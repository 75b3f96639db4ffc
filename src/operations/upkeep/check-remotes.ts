import { PawlError } from "../../kernel/errors.ts";
import { NO_REMOTE } from "../../providers/git/clones.ts";
import { Git } from "../../providers/git/git.ts";
import { Remote } from "../../providers/git/remote.ts";
import { type PlacedProject, sharedProjects } from "../../store/projects.ts";
import type { Context } from "../context.ts";
import { IDENTITIES } from "../share/share.ts";
import { type Diagnosis, fault, ok } from "./diagnosis.ts";

async function checkRemote({ env }: Context, { id, url, clones: [clone] }: PlacedProject): Promise<Diagnosis[]> {
  if (!clone || clone.remote === NO_REMOTE) return [];
  try {
    const served = await new Remote(Git.in(clone.root, env), clone.remote).list(IDENTITIES);
    if (served.has(id)) return [ok("remote", `${clone.root} is shared through ${url}`)];
    return [
      fault(
        "remote",
        `${clone.root} pushes to a remote that is not its project's`,
        `There, run: pawl connect --remote ${url}`,
      ),
    ];
  } catch (error) {
    if (!(error instanceof PawlError)) throw error;
    return [fault("remote", error.message, error.hint)];
  }
}

/** Of each shared project that has a clone on this machine. */
export async function checkRemotes(context: Context): Promise<Diagnosis[]> {
  const shared = await context.store.read(async ({ db }) => sharedProjects(db));
  return (await Promise.all(shared.map((project) => checkRemote(context, project)))).flat();
}
