import { hostname } from "node:os";
import { digest } from "../store/rows.ts";

/** Tells machines apart. Two data folders on one host are two machines, since neither sees the other's locks. */
export function machineOf({ home }: { home: string }): string {
  return digest(hostname(), home);
}
