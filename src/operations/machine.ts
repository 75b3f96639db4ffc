import { hostname } from "node:os";
import { isFolder } from "../providers/files.ts";
import { digest } from "../store/rows.ts";
import type { Site } from "../verify/site.ts";
import type { Context } from "./context.ts";

/** Tells machines apart. Two data folders on one host are two machines, since neither sees the other's locks. */
export function machineOf({ home }: { home: string }): string {
  return digest(hostname(), home);
}

/** What a goal calls the caller's checkout. Two machines may well have theirs in the same folder. */
export function checkoutName(site: Site): string {
  const { root } = site.repo.checkout;
  return site.goal.shared ? `${machineOf(site)}:${root}` : root;
}

/** With the name that it had before its project was shared. */
export function checkoutNames(site: Site): string[] {
  return [checkoutName(site), site.repo.checkout.root];
}

/** On a store that machines share, a project with no folder here is another machine's. Its monitors are not this one's to fail. */
export function isElsewhere({ store }: Context, { project }: { project: string }): boolean {
  return store.engine.name !== "sqlite" && !isFolder(project);
}
