import type { Goal } from "../kernel/goal.ts";
import { checkoutAround, checkoutAt, projectRootOf } from "../providers/git/checkout.ts";
import { type Clone, readClones } from "../providers/git/clones.ts";
import { select } from "./plain-sql.ts";
import { parsed } from "./rows.ts";
import type { Db } from "./schema.ts";

/**
 * In the store a project has a name: the folder in which it was first connected. Above the store it is its folder on
 * this machine. The two differ only for a shared project, and this module alone turns one into the other.
 */
export interface SharedProject {
  name: string;
  /** Its identity, which its remote holds too. */
  id: string;
  /** Its remote, without any password. */
  url: string;
  firstCommit: string;
}

/** Where the process that opened a store is. */
export interface Whereabouts {
  home: string;
  cwd: string;
}

export interface PlacedProject extends SharedProject {
  /** This machine's, the caller's own first. */
  clones: Clone[];
}

const placed = new WeakMap<Db, PlacedProject[]>();

export async function readSharedProjects(db: Db, { home, cwd }: Whereabouts): Promise<PlacedProject[]> {
  const rows = await select<{ root: string; remote: string }>(
    db,
    "select root, remote from projects where remote > ''",
  );
  if (rows.length === 0) return [];
  const own = checkoutAround(cwd);
  const isOwn = ({ root }: Clone): number => Number(own !== undefined && projectRootOf(own) === root);
  const clones = readClones(home)
    .filter(({ root }) => checkoutAt(root))
    .sort((a, b) => isOwn(b) - isOwn(a));
  return rows.map(({ root, remote }) => {
    const project: SharedProject = { ...JSON.parse(remote), name: root };
    return { ...project, clones: clones.filter(({ id }) => id === project.id) };
  });
}

/** From here on, the transaction's queries go by these. */
export function placeProjects(db: Db, projects: PlacedProject[]): void {
  placed.set(db, projects);
}

export function sharedProjects(db: Db): PlacedProject[] {
  return placed.get(db) ?? [];
}

/** A project with no clone here is shown by its remote, in a form that is no folder. */
function folderOfShared({ clones, url, id }: PlacedProject): string {
  return clones[0]?.root ?? `${url}#${id}`;
}

/** A name is left as it is. */
export function projectName(db: Db, folder: string): string {
  const isAt = (project: PlacedProject): boolean =>
    folderOfShared(project) === folder || project.clones.some(({ root }) => root === folder);
  return sharedProjects(db).find(isAt)?.name ?? folder;
}

export function projectFolder(db: Db, name: string): string {
  const shared = sharedProjects(db).find((project) => project.name === name);
  return shared ? folderOfShared(shared) : name;
}

export function parsedGoals(db: Db, rows: readonly { data: string }[]): Goal[] {
  return parsed<Goal>(rows).map((goal) => {
    const shared = sharedProjects(db).find(({ name }) => name === goal.project);
    if (!shared) return goal;
    const { name, url, clones } = shared;
    return { ...goal, project: folderOfShared(shared), shared: { name, url, remote: clones[0]?.remote ?? null } };
  });
}

/** A goal as every machine reads it. */
export function storedGoal(db: Db, goal: Goal): Goal {
  if (sharedProjects(db).length === 0) return goal;
  const { shared, ...stored } = goal;
  return { ...stored, project: shared?.name ?? projectName(db, goal.project) };
}

/** Whether anything is filed under a project's name. */
export async function hasContents(db: Db, name: string): Promise<boolean> {
  for (const table of ["goals", "kept_notes", "entries"] as const)
    if (await db.selectFrom(table).select("project").where("project", "=", name).limit(1).executeTakeFirst())
      return true;
  return false;
}
