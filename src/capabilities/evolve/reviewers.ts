import { isDeepStrictEqual } from "node:util";
import type { HostChoice } from "../../kernel/goal.ts";

export const ANGLES = {
  correctness: "wrong results, unhandled errors and edge cases, races, leaks",
  security: "injection, missing checks of input or of rights, exposed secrets",
  design: "needless complexity, repeated rules, misleading names, dead code",
  tests: "behaviour that no test covers, and tests that cannot fail",
};
type Angle = keyof typeof ANGLES;

export interface Reviewer {
  name: string;
  host: HostChoice;
  angles: Angle[];
}

/** How the angles are shared among so many reviewers on one host. */
const SHARES: Angle[][][] = [
  [["correctness", "security", "design", "tests"]],
  [
    ["correctness", "tests"],
    ["security", "design"],
  ],
  [["correctness"], ["security"], ["design", "tests"]],
  [["correctness"], ["security"], ["design"], ["tests"]],
];

/** At least two. Different hosts disagree by themselves; reviewers on one host are made to, by their angles. */
export function panelOf(chosen: readonly HostChoice[]): Reviewer[] {
  const hosts = chosen.length === 1 ? [...chosen, ...chosen] : chosen;
  return hosts.map((host, i) => {
    const among = (isLike: (other: HostChoice) => boolean): [place: number, all: number] => [
      hosts.slice(0, i).filter(isLike).length,
      hosts.filter(isLike).length,
    ];
    const [turn, twins] = among((other) => isDeepStrictEqual(other, host));
    const [number, namesakes] = among(({ name }) => name === host.name);
    const angles = SHARES[Math.min(twins, SHARES.length) - 1]?.[turn % SHARES.length] ?? [];
    return { name: namesakes > 1 ? `${host.name} ${number + 1}` : host.name, host, angles };
  });
}

/** Who verifies a fix: a reviewer on another host than the fixer's where there is one, and else in a fresh context. */
export function verifierOf(panel: readonly Reviewer[], fixers: readonly (HostChoice | null)[]): Reviewer | undefined {
  const isOther = (fixer: HostChoice | null, { host }: Reviewer): boolean => !isDeepStrictEqual(fixer, host);
  return (
    panel.find((reviewer) => fixers.every((fixer) => isOther(fixer, reviewer))) ??
    panel.find((reviewer) => isOther(fixers[0] ?? null, reviewer)) ??
    panel[0]
  );
}
