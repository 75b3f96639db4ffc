import { useLayoutEffect, useReducer } from "preact/hooks";

/** A value outside any component, which components can follow. */
export class SharedValue<Value> {
  value: Value;
  readonly followers = new Set<() => void>();

  constructor(value: Value) {
    this.value = value;
  }

  set(value: Value): void {
    if (value === this.value) return;
    this.value = value;
    for (const follower of this.followers) follower();
  }
}

export function useShared<Value>(shared: SharedValue<Value>): Value {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  useLayoutEffect(() => {
    shared.followers.add(redraw);
    return (): void => void shared.followers.delete(redraw);
  }, [shared]);
  return shared.value;
}
