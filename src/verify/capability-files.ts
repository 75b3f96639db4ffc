import type { Files } from "../capabilities/capability.ts";
import { allChecks, newContract } from "../kernel/contract.ts";
import { decodeText } from "../providers/files.ts";
import { readBlobs, type Sink } from "../providers/git/blobs.ts";
import { patchesOf } from "../providers/git/patch.ts";
import { blobsOf } from "../providers/git/trees.ts";
import { inspectProtected } from "./protection.ts";
import type { Site } from "./site.ts";

type FilesSite = Pick<Site, "repo" | "env"> & Partial<Pick<Site, "goal">>;

async function textsOf({ repo, env }: FilesSite, tree: string, files: readonly string[]): Promise<Map<string, string>> {
  if (files.length === 0) return new Map();
  const [all, texts] = [await blobsOf(repo, tree), new Map<string, string>()];
  const open = (file: string): Sink => {
    const chunks: Buffer[] = [];
    return {
      add: (bytes: Buffer): void => void chunks.push(bytes),
      end(): void {
        const text = decodeText(Buffer.concat(chunks));
        if (!text.includes("\0")) texts.set(file, text);
      },
    };
  };
  const blobs = files.flatMap((file) => (all.has(file) ? { file, id: all.get(file)?.id ?? "" } : []));
  await readBlobs(repo, env, blobs, open);
  return texts;
}

async function protectedChanges(
  site: FilesSite,
  from: string,
  to: string,
  commands: readonly string[],
): Promise<string[]> {
  const { repo, goal = { contract: newContract("", null) } } = site;
  const treeOf = (name: string): Promise<string> =>
    repo.git.run(["rev-parse", "--verify", "--end-of-options", `${name}^{tree}`]);
  const [approved, candidate] = [await treeOf(from), await treeOf(to)];
  const checks = [...allChecks(goal.contract), ...commands];
  return (await inspectProtected({ repo, goal }, { approved, before: approved, candidate }, checks))?.files ?? [];
}

/** What a capability may read of a project. It runs nothing. */
export function filesOf(site: FilesSite): Files {
  const { repo } = site;
  return {
    protectedChanges: (from: string, to: string, commands: readonly string[]): Promise<string[]> =>
      protectedChanges(site, from, to, commands),
    sizes: async (tree: string): Promise<Map<string, number>> =>
      new Map(Array.from(await blobsOf(repo, tree), ([file, { size }]) => [file, size])),
    texts: (tree: string, files: readonly string[]): Promise<Map<string, string>> => textsOf(site, tree, files),
    changed: (from: string, to: string): Promise<string[]> => repo.changedFiles(from, to),
    patches: (from: string, to: string): Promise<Map<string, string>> => patchesOf(repo, from, to),
  };
}
