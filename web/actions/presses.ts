import { useLayoutEffect, useState } from "preact/hooks";

/** Longer than a double click, and shorter than it takes to read anything. */
const SETTLING_MS = 500;

/** True for a moment after `what` changes, when a press was surely meant for what was there before. */
export function useSettling(what: string, isNew = false): boolean {
  const [settled, setSettled] = useState(isNew ? "" : what);
  useLayoutEffect(() => {
    const timer = setTimeout(setSettled, SETTLING_MS, what);
    return (): void => clearTimeout(timer);
  }, [what]);
  return settled !== what;
}

let pressedAt = Number.NEGATIVE_INFINITY;

/** For buttons of which the next takes the place of the one that was pressed. */
export function once(press: () => unknown): (event: Event) => void {
  return ({ timeStamp }: Event): void => {
    if (timeStamp - pressedAt > SETTLING_MS) press();
    pressedAt = timeStamp;
  };
}
