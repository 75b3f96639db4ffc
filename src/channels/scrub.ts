import { unescape as decoded } from "node:querystring";
import type { Target } from "../kernel/channel.ts";
import { MASK } from "../kernel/leaks/secrets.ts";
import { inert, line } from "../views/plain.ts";

/** A URL's user and password, as Basic authentication sends them. */
export function loginOf({ username, password }: URL): string {
  return username + password === "" ? "" : Buffer.from(decoded(`${username}:${password}`)).toString("base64");
}

function secretsOf({ address, secret }: Target): string[] {
  const url = URL.canParse(address) ? new URL(address) : null;
  const pieces = url
    ? [...url.pathname.split("/"), ...url.search.split(/[?&=]/), url.username, url.password, loginOf(url)]
    : [address];
  return [secret ?? "", ...pieces].flatMap((piece) => [
    piece,
    decoded(piece),
    encodeURIComponent(piece.toWellFormed()),
  ]);
}

/** Someone else's text as a reason may hold it: one short line, with no piece of the target's URL or secret. */
export function scrubbed(text: string, target: Target): string {
  const patterns = [...new Set(secretsOf(target))]
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .map((secret) => {
      const literal = secret.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
      // A short piece such as "v2" or "hook" also stands inside ordinary words.
      return secret.length < 8 ? `(?<![a-z\\d])${literal}(?![a-z\\d])` : literal;
    });
  return line(patterns.length === 0 ? text : inert(text).replace(new RegExp(patterns.join("|"), "gi"), MASK));
}
