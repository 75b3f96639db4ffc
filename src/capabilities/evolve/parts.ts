import { badInput } from "../../kernel/errors.ts";
import { matcher } from "../../kernel/paths.ts";
import { byteLength, clip } from "../../kernel/text.ts";
import type { Files } from "../capability.ts";
import { LIMITS } from "./finding.ts";

/** What is reviewed: the files of a commit, or what has changed in them since another. */
export interface Target {
  commit: string;
  since: string | null;
  paths: string[];
}

/** As much as one reviewer is given at once. */
export interface Part {
  files: string[];
  text: string;
}

/** Nobody wrote these by hand. */
const GENERATED =
  /(^|\/)(node_modules|vendor)\/|(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum)$|\.(lock|lockb|min\.js|min\.css|map|svg)$/;
const MEDIA =
  /\.(png|jpe?g|gif|webp|ico|pdf|zip|gz|tgz|jar|woff2?|ttf|otf|mp[34]|wasm|bin|so|dylib|dll|exe|sqlite|db)$/i;

const LONGEST_LINE = 2_000;

/** A file that is named outright is wanted, whatever it is. */
function isWanted(paths: readonly string[]): (file: string) => boolean {
  const isChosen = matcher(paths);
  return (file) => isChosen(file) && (paths.includes(file) || !(GENERATED.test(file) || MEDIA.test(file)));
}

export function requireFits(bytes: number): void {
  if (bytes <= LIMITS.parts * LIMITS.partBytes) return;
  const message = `There are ${(bytes / 1e6).toFixed(1)} MB to review, and the limit is ${(LIMITS.parts * LIMITS.partBytes) / 1e6} MB.`;
  throw badInput("too_much_to_review", message, "Choose fewer files, with paths such as 'src/api/**' or '!data/**'.");
}

async function materialOf(
  { commit, since, paths }: Target,
  project: Files,
  vet: (bytes: number) => void,
): Promise<[string, string][]> {
  const wanted = isWanted(paths);
  if (since !== null) {
    const patches = [...(await project.patches(since, commit))].filter(([file]) => wanted(file));
    vet(patches.reduce((sum, [, patch]) => sum + patch.length, 0));
    return patches;
  }
  const sizes = [...(await project.sizes(commit))].filter(([file, size]) => size > 0 && wanted(file));
  vet(sizes.reduce((sum, [, size]) => sum + size, 0));
  const texts = await project.texts(
    commit,
    sizes.map(([file]) => file),
  );
  const numbered = (text: string): string =>
    text
      .replace(/\n$/, "")
      .split("\n")
      .map((row, i) => `${i + 1}| ${row}`)
      .join("\n");
  return Array.from(texts, ([file, text]) => [file, numbered(text)]);
}

/** Neighbours stay together, and a file is cut only when it is too large for a part of its own. `vet` may refuse the size. */
export async function partsOf(
  target: Target,
  project: Files,
  vet: (bytes: number) => void = () => undefined,
): Promise<Part[]> {
  const parts: Part[] = [];
  let [part, room]: [Part, number] = [{ files: [], text: "" }, 0];
  const begin = (): void => {
    [part, room] = [{ files: [], text: "" }, LIMITS.partBytes];
    parts.push(part);
  };
  const put = (row: string): void => {
    part.text += `${row}\n`;
    room -= byteLength(row) + 1;
  };
  for (const [file, text] of await materialOf(target, project, vet)) {
    const [heading, rows] = [`==> ${file} <==`, text.split("\n").map((row) => clip(row, LONGEST_LINE))];
    const bytes = byteLength([heading, ...rows].join("\n"));
    const wouldFitAlone = bytes < LIMITS.partBytes;
    if (parts.length === 0 || part.files.length >= LIMITS.partFiles || (wouldFitAlone && bytes >= room)) begin();
    for (const row of rows) {
      if (!wouldFitAlone && byteLength(heading + row) + 2 > room) begin();
      if (part.files.at(-1) !== file) {
        put(heading);
        part.files.push(file);
      }
      put(row);
    }
  }
  return parts;
}
