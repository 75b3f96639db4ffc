import type { Operation } from "./operation.ts";

export interface Entry<Loaded = Operation> {
  /** Its words on the command line. */
  verb: string;
  /** Loaded on demand, so that a command pays only for its own code. */
  load: () => Promise<Loaded>;
}

export function entry<Loaded>(verb: string, load: () => Promise<Loaded>): Entry<Loaded> {
  return { verb, load };
}
