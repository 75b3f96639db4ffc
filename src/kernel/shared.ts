/** Why a host can take no turn in any goal. */
export interface HostTrouble {
  /** The end of a rate limit, or of the back-off after an outage. */
  restUntil: number;
  /** Turns in a row that its service was away for. */
  outages: number;
  /** The open gate that asks the owner to mend it. */
  gate: string | null;
}

/** The little that goals know of each other. A name that is missing or null has nothing to say. */
export interface Shared {
  /** The goal that the owner has focused on. */
  focus?: string | null;
  /** When the owner last read a digest, and how far back that one went. */
  digest?: { since: number; at: number };
  [host: `host ${string}`]: HostTrouble | null | undefined;
}

export const NO_TROUBLE: HostTrouble = { restUntil: 0, outages: 0, gate: null };

export function troubleOf(shared: Shared, host: string): HostTrouble {
  return shared[`host ${host}`] ?? NO_TROUBLE;
}

/** The shell and acp hosts are other programs in each goal, so their gate is that goal's alone. */
export function isSharedHost(host: string): boolean {
  return host !== "shell" && host !== "acp";
}
