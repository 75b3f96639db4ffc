import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { addLongGoal } from "./long-goal.ts";
import { type Figure, median, type Rig, ratio, withRig } from "./rig.ts";

const TODOS = 1_000;
const [ROUNDS, ROUNDS_WITH_GIT] = [600, 30];
const AGAINST_BARE = { must: 4, aim: 2 };

/** The medians of the later half of the rounds. Each todo is completed before the next is claimed, which is not timed. */
async function measure(rig: Rig, rounds: number): Promise<{ times: number; from: string }> {
  await addLongGoal(rig, TODOS, 0);
  const { said } = rig.time([process.execPath, resolve("scripts/bench/claim-timer.mjs"), String(rounds)]);
  const all = JSON.parse(said) as { bare: number[]; claim: number[] };
  const [bare, claim] = [median(all.bare.slice(rounds / 2)), median(all.claim.slice(rounds / 2))];
  return { times: claim / bare, from: `${claim.toFixed(2)} ms against ${bare.toFixed(2)}` };
}

/** In a git project a claim also snapshots the checkout, which is git's work and not the store's. */
export async function claim(plain: Rig): Promise<Figure[]> {
  mkdirSync(plain.project);
  const { times, from } = await measure(plain, ROUNDS);
  const withGit = await withRig((rig) => {
    rig.commit({ "README.md": "# A long backlog\n" });
    return measure(rig, ROUNDS_WITH_GIT);
  });
  return [
    ratio("A claim through the library, against a bare transaction", from, times, AGAINST_BARE),
    { name: "The same with a snapshot of a git checkout", value: `${withGit.times.toFixed(0)}× (${withGit.from})` },
  ];
}
