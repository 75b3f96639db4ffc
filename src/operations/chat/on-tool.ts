import { existsSync, realpathSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { type Attachment, turnOf } from "../../kernel/attachment.ts";
import { outOfBounds } from "../../kernel/judge.ts";
import { renew } from "../../kernel/transitions/leases.ts";
import { takenFrom } from "../../providers/attachments.ts";
import { checkoutAt, foldersUp, projectRootOf } from "../../providers/git/checkout.ts";
import { Git } from "../../providers/git/git.ts";
import { refusedEditText } from "../../views/session-text.ts";
import type { Context } from "../context.ts";
import { look, write } from "../write.ts";

interface Edit {
  root: string;
  /** From the root of its checkout. */
  path: string;
}

/** Where a write would land, through any link. Nothing for a file outside the project's checkouts. */
function locate(file: string, project: string): Edit[] {
  const existing = foldersUp(file).find((path) => existsSync(path)) ?? file;
  const real = join(realpathSync(existing), relative(existing, file));
  const root = foldersUp(real).find((folder) => {
    const checkout = checkoutAt(folder);
    return checkout && projectRootOf(checkout) === project;
  });
  return root === undefined ? [] : [{ root, path: relative(root, real) }];
}

/** No snapshot holds an ignored file, so no verification would refuse it. */
async function withoutIgnored({ env }: Context, edits: readonly Edit[]): Promise<string[]> {
  const kept: string[] = [];
  for (const { root, path } of edits) {
    const { exitCode } = await Git.in(root, env).attempt(["check-ignore", "-q", "--", `./${path}`]);
    if (exitCode !== 0 && !path.startsWith(".git/")) kept.push(path);
  }
  return kept;
}

/** Renews the session's lease, and says why these files must not be changed under it, if so. */
export async function onTool(context: Context, attachment: Attachment, files: string[]): Promise<string | undefined> {
  const edits = files.flatMap((file) => locate(resolve(context.cwd, file), attachment.project));
  const taken = takenFrom(context.home, attachment);
  const { turn, doubtful } = await write(context, attachment.goal, (state) => {
    const turn = turnOf(state, attachment, taken);
    const isLive = turn && renew(state, turn, turn.leaseMs);
    return { turn, doubtful: isLive ? edits.filter(({ path }) => outOfBounds(state, turn, [path])) : [] };
  });
  if (!turn || doubtful.length === 0) return undefined;
  const paths = await withoutIgnored(context, doubtful);
  const fault = await look(context, attachment.goal, (state) => outOfBounds(state, turn, paths));
  return fault && refusedEditText(fault);
}
