/** Why a host can take no turn in any goal. */
export interface HostTrouble {
  /** A rate limit's end. */
  restUntil: number;
  /** The open gate that asks the owner to mend it. */
  gate: string | null;
}

/** The little that goals know of each other. A name that is missing or null has nothing to say. */
export interface Shared {
  /** The goal that the owner has focused on. */
  focus?: string | null;
  [host: `host ${string}`]: HostTrouble | null | undefined;
}
