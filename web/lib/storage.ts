type Place = "sessionStorage" | "localStorage";

/** A browser may forbid storage altogether. The page then only forgets more. */
export function recall(place: Place, name: string): string | null {
  try {
    return window[place].getItem(`pawl.${name}`);
  } catch {
    return null;
  }
}

export function keep(place: Place, name: string, value: string): void {
  try {
    window[place].setItem(`pawl.${name}`, value);
  } catch {
    // As above.
  }
}
