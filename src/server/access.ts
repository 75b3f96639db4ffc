import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { isIP } from "node:net";
import { MINUTE } from "../kernel/duration.ts";

export type Access = "owner" | "read";

/** Time enough for a browser to start. */
const TICKET_MS = 2 * MINUTE;

function newToken(): string {
  return randomBytes(32).toString("hex");
}

/** Takes as long whatever they have in common. */
function isSame(given: string, token: string): boolean {
  const hash = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(hash(given), hash(token));
}

/** They live in this process's memory alone: in no file, variable or argument that a host could read. */
export class Tokens {
  readonly owner = newToken();
  readonly reader = newToken();
  private readonly onReuse: () => void;
  private ticket: { value: string; until: number; uses: number } | undefined;

  constructor(onReuse: () => void) {
    this.onReuse = onReuse;
  }

  accessOf(token: string): Access | undefined {
    return isSame(token, this.owner) ? "owner" : isSame(token, this.reader) ? "read" : undefined;
  }

  /** A browser's arguments can be read by every process, so it gets a ticket, which is good once. */
  newTicket(): string {
    this.ticket = { value: newToken(), until: Date.now() + TICKET_MS, uses: 0 };
    return this.ticket.value;
  }

  /** The owner's token, for the ticket. */
  redeem(given: string): string | undefined {
    const { ticket } = this;
    if (!ticket || !isSame(given, ticket.value)) return undefined;
    if (++ticket.uses === 2) this.onReuse();
    return ticket.uses === 1 && Date.now() < ticket.until ? this.owner : undefined;
  }
}

/** What the dashboard answers to, beside this machine's own names for itself. */
export interface Hosts {
  names: readonly string[];
  /** Any IP address. Unlike a name, none can be pointed at this machine by someone else's page. */
  takesAddresses: boolean;
}

export function isLoopback(address: string): boolean {
  return address === "::1" || (isIP(address) === 4 && address.startsWith("127."));
}

/** Its port is not compared, since a tunnel may have another. */
export function isOwnHost(header: string | undefined, { names, takesAddresses }: Hosts): boolean {
  const [, bracketed, bare] = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d{1,5})?$/.exec(header?.toLowerCase() ?? "") ?? [];
  const name = bracketed ?? bare ?? "";
  return name === "localhost" || isLoopback(name) || names.includes(name) || (takesAddresses && isIP(name) > 0);
}

/** A browser names the page that asks. A program names none. */
export function isOwnOrigin(origin: string | undefined, host: string): boolean {
  return origin === undefined || ["http", "https"].some((scheme) => origin === `${scheme}://${host.toLowerCase()}`);
}
