/** Where something private stands in a file. It never holds the text itself. */
export interface Leak {
  file: string;
  line: number;
  rule: string;
}

/** A leak with digests of its text and of its line, by which it is known again in another tree. */
export interface Sighting extends Leak {
  text: string;
  context: string;
}

/** The leaks that a change adds. Each one from before excuses one after, the likeliest first, wherever it has moved. */
export function addedLeaks(before: readonly Sighting[], after: readonly Sighting[]): Sighting[] {
  let [old, added] = [[...before], [...after]];
  const likenesses: ((sighting: Sighting) => string)[] = [
    ({ text, context, file }: Sighting): string => text + context + file,
    ({ text, context }: Sighting): string => text + context,
    ({ text }: Sighting): string => text,
  ];
  for (const keyOf of likenesses) {
    const unmatched = new Map<string, Sighting[]>(old.map((sighting) => [keyOf(sighting), []]));
    for (const sighting of old) unmatched.get(keyOf(sighting))?.push(sighting);
    added = added.filter((sighting) => !unmatched.get(keyOf(sighting))?.pop());
    old = [...unmatched.values()].flat();
  }
  return added;
}
