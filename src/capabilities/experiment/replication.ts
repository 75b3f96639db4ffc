import { compare } from "../benchmark/compare.ts";
import type { Gain, Terms } from "./trial.ts";

/** A trial's value and its parent's, on one seed. */
export interface Pair {
  seed: number;
  parent: number;
  trial: number;
}

const SEEDS_PER_ROUND = 5;
/** An experiment tries many ideas and looks at each several times, so one look may rarely be wrong. It takes 10 pairs. */
const CONFIDENCE = 0.998;
/** Below this a gain is not worth another round. */
const PROMISING = 0.6;

/** `more` is the number of fresh seeds to run next. */
type Ruling = { gain: Gain } & ({ status: "no_gain" | "not_replicated" | "replicated" } | { more: number });

/**
 * Whether a trial beats its parent. The first pair only says whether that is worth finding out: having been chosen for
 * looking good, it is no evidence, so the verdict rests on the `fresh` pairs alone.
 */
export function ruleOn(
  first: Pair,
  fresh: readonly Pair[],
  { better, minGain, maxSeeds }: Pick<Terms, "better" | "minGain" | "maxSeeds">,
): Ruling {
  const gainOn = ({ parent, trial }: Pair): number => (better === "higher" ? trial - parent : parent - trial);
  const more = Math.min(SEEDS_PER_ROUND - (fresh.length % SEEDS_PER_ROUND), maxSeeds - fresh.length);
  if (fresh.length < SEEDS_PER_ROUND) {
    const gain = { amount: gainOn(first), interval: null, seeds: [first.seed] };
    return gain.amount > minGain ? { gain, more } : { gain, status: "no_gain" };
  }
  const [none, gains] = [fresh.map(() => 0), fresh.map(gainOn)];
  const at = (confidence: number): ReturnType<typeof compare> =>
    compare(none, gains, { better: "higher", paired: true, confidence });
  const { effect, interval } = at(CONFIDENCE);
  const gain = { amount: effect ?? 0, interval, seeds: fresh.map(({ seed }) => seed) };
  const clears = (range: Gain["interval"]): boolean => range !== null && range[0] > minGain;
  // A metric that no seed moves has no noise to rule out.
  const isFixed = fresh.every(({ parent, trial }) => parent === first.parent && trial === first.trial);
  if (isFixed || clears(interval)) return { gain, status: "replicated" };
  return more > 0 && clears(at(PROMISING).interval) ? { gain, more } : { gain, status: "not_replicated" };
}
