import type { Claims } from "./receipt.ts";

/** One claim of a receipt, and what came of trying it again. */
export interface Recheck {
  criterion: string;
  /** That its check passes on the work, or that it failed on the start. */
  claim: "passes" | "red_before";
  command: string;
  /** Null when it was not tried. */
  holds: boolean | null;
  /** How its run ended, or why there was none. */
  detail: string;
  /** The end of what a run printed that refutes it. */
  output?: string;
}

/** Why a receipt cannot be true whatever its commands do, or nothing. */
export function contradictionIn({ outcome, start, head, criteria }: Claims): string | undefined {
  for (const { id, proof, tree, red_before } of criteria) {
    if (outcome === "done" && proof !== "fresh") return `it calls the goal done, and ${id} has not passed`;
    if (proof === "fresh" && !(tree && head?.tree.startsWith(tree)))
      return `${id} passed on another tree than the work's`;
    if (red_before && !start) return `${id} was red on a start that it does not name`;
  }
  return undefined;
}

/** A receipt's claims, none tried yet. One that cannot be tried says why. */
export function rechecksOf({ criteria, setup }: Claims, hasStart: boolean): Recheck[] {
  return criteria.flatMap(({ id, command, masked, proof, red_before }) => {
    const blocked = masked ? "its command is masked" : setup?.masked ? "the setup command is masked" : "";
    const untried = { criterion: id, command, holds: null };
    const red: Recheck = {
      ...untried,
      claim: "red_before",
      detail: blocked || (hasStart ? "" : "the start is not here"),
    };
    const passes: Recheck = { ...untried, claim: "passes", detail: blocked };
    return [...(red_before ? [red] : []), ...(proof === "fresh" ? [passes] : [])];
  });
}

/** Why claims that all hold still do not show that the goal is done. Empty when they do. */
export function gapsIn({ outcome, criteria }: Claims, criteriaLeftOut: number, rechecks: readonly Recheck[]): string[] {
  const isShown = (id: string): boolean =>
    rechecks.some(({ criterion, claim, holds }) => criterion === id && claim === "passes" && holds);
  return [
    outcome !== "done" && `The receipt itself says that the goal is ${outcome}, not done.`,
    criteria.length + criteriaLeftOut === 0 && "It has no criterion to check.",
    criteriaLeftOut > 0 && `It leaves out ${criteriaLeftOut} of its criteria. The JSON receipt has them all.`,
    ...criteria.map(({ id }) => !isShown(id) && `${id} is not shown to pass.`),
  ].filter((gap) => gap !== false);
}
