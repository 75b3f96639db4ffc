import type { StructuredPatchHunk } from "diff";
import { originOf } from "../../kernel/goal.ts";
import { SIZE } from "../../kernel/limits.ts";
import { clip } from "../../kernel/text.ts";
import { isGitFailure } from "../../providers/git/git.ts";
import { type ChangedFile, changedFilesBetween, hunksOf, sizesOf } from "../../providers/git/patch.ts";
import type { Repository } from "../../providers/git/repository.ts";
import { type Finder, fullFinder, maskedLines } from "../../providers/masking.ts";
import { turnTrailer } from "../../views/commit-message.ts";
import type { Context } from "../context.ts";
import { findGoal, findRow } from "../find.ts";
import { gateField } from "../inbox/fields.ts";
import { groundsOf } from "../inbox/show.ts";
import { defineUnlisted } from "../operation.ts";
import { turnIdField } from "../overview/turn-show.ts";
import { findSite } from "../site.ts";
import { type Paged, paged, pageField } from "./page.ts";

const FILES = 20;

/** Changed lines, of one file and of a page. A file past either is only named. */
const [FILE_LINES, PAGE_LINES] = [3_000, 10_000];
const [FILE_CHARACTERS, LINE_CHARACTERS] = [100_000, 2_000];

/** Text is masked this far past where it is cut, since the half of a secret would not be known for one. */
const MARGIN = SIZE.secret;

export interface Hunk {
  old_start: number;
  new_start: number;
  /** Each starts with its mark: a space, `+`, `-`, or `\` for a remark of git's. */
  lines: string[];
}

export interface DiffFile extends Omit<ChangedFile, "blobs"> {
  /** Null for a file that is binary, or too large to show. */
  hunks: Hunk[] | null;
  /** Some of its lines are left out, or cut short. */
  is_cut: boolean;
}

export interface DiffPage extends Paged<DiffFile> {
  /** The two commits. Null where nothing changed, or they are not to be had. */
  range: [string, string] | null;
  /** The project is not on this machine, or git no longer has the commits. */
  is_missing: boolean;
}

type Range = readonly (string | null | undefined)[];

function fileOf({ blobs: _, ...file }: ChangedFile, hunks: StructuredPatchHunk[] | null, find: Finder): DiffFile {
  let [room, is_cut] = [FILE_CHARACTERS, false];
  const hunkOf = ({ oldStart, newStart, lines }: StructuredPatchHunk): Hunk[] => {
    let ahead = room > 0 ? room + MARGIN : 0;
    const texts = lines.flatMap((line) => {
      if (ahead <= 0) return [];
      const text = line.slice(1, LINE_CHARACTERS + MARGIN);
      ahead -= text.length + 1;
      return text;
    });
    const kept = maskedLines(texts, find).flatMap((text, i) => {
      room -= (texts[i]?.length ?? 0) + 1;
      is_cut ||= text.length > LINE_CHARACTERS;
      return room > 0 ? `${lines[i]?.charAt(0)}${clip(text, LINE_CHARACTERS)}` : [];
    });
    is_cut ||= kept.length < lines.length;
    return kept.length > 0 ? [{ old_start: oldStart, new_start: newStart, lines: kept }] : [];
  };
  return { ...file, hunks: hunks?.flatMap(hunkOf) ?? null, is_cut };
}

/** With `asText`, small files that git takes for binary too: one NUL in a test must not hide what was done to it. */
async function fitToShow(repo: Repository, files: readonly ChangedFile[], asText: boolean): Promise<ChangedFile[]> {
  const sizes = asText ? await sizesOf(repo, files) : [];
  let room = PAGE_LINES;
  return files.filter(({ added, removed }, i) => {
    if (added === null) return (sizes[i] ?? Number.POSITIVE_INFINITY) <= FILE_CHARACTERS;
    const lines = added + (removed ?? 0);
    if (lines > Math.min(room, FILE_LINES)) return false;
    room -= lines;
    return true;
  });
}

async function readDiff(
  context: Context,
  goalId: string,
  rangeIn: (repo: Repository) => Promise<Range> | Range,
  { page, size = FILES, asText = false }: { page?: number | undefined; size?: number; asText?: boolean },
): Promise<DiffPage> {
  const none = { rows: [], total: 0, page: 1, size, range: null };
  const site = await findSite(context, goalId);
  if (!site) return { ...none, is_missing: true };
  try {
    const [from, to] = await rangeIn(site.repo);
    if (!from || !to) return { ...none, is_missing: false };
    const [files, find] = [await changedFilesBetween(site.repo, [from, to]), await fullFinder(context.env)];
    const shown = await paged({ page, size, total: files.length }, async ({ offset, limit }) => {
      const some = files.slice(offset, offset + limit);
      const fit = await fitToShow(site.repo, some, asText);
      const hunks = await hunksOf(site.repo, [from, to], fit);
      return some.map((file) => fileOf(file, hunks[fit.indexOf(file)] ?? null, find));
    });
    return { ...shown, range: [from, to], is_missing: false };
  } catch (error) {
    if (!isGitFailure(error)) throw error;
    return { ...none, is_missing: true };
  }
}

export async function readGoalDiff(context: Context, wanted: { page?: number; size?: number }): Promise<DiffPage> {
  const goal = await findGoal(context);
  return readDiff(context, goal.id, () => [originOf(goal), goal.head?.commit], wanted);
}

export const goalDiffPage = defineUnlisted(pageField, readGoalDiff);

export const gateDiffPage = defineUnlisted({ gate: gateField, ...pageField }, async (context, input) => {
  const gate = await findRow(context, "gate", input.gate);
  const { range } = await context.store.read((reader) => groundsOf(reader, gate, context.t));
  return readDiff(context, gate.goalId, () => range, { page: input.page, asText: gate.change !== null });
});

export const turnDiffPage = defineUnlisted({ turn: turnIdField, ...pageField }, async (context, input) => {
  const { id, goalId, commit } = await findRow(context, "turn", input.turn);
  const rangeIn = async ({ git }: Repository): Promise<Range> => {
    if (commit === null) return [];
    // A turn that changed nothing names the commit that it began on, which is another turn's.
    const [parents = "", ...message] = (
      await git.run(["rev-list", "-1", "--no-commit-header", "--format=%P%n%B", commit])
    ).split("\n");
    return message.includes(turnTrailer(id)) ? [parents.split(" ")[0], commit] : [];
  };
  return readDiff(context, goalId, rangeIn, input);
});
