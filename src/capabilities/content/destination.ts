import type { Call, Reply } from "../../kernel/call.ts";
import type { ProposedEffect } from "../../kernel/outside.ts";
import type { CommandCall } from "../calls/command.ts";
import type { HttpCall } from "../calls/http.ts";

/** The owner's two calls. A webhook's `body` is a template, and so may be the address that is read. */
export interface Destination {
  send: CommandCall | HttpCall;
  read: CommandCall | HttpCall;
}

/** Looks for a text with the owner's call. */
export interface FindCall extends Call {
  via: "find";
  read: Destination["read"];
  text: string;
  /** What a relative address in the reply starts from. */
  base?: string;
}

export const TEXT = "{text}";
export const VARIABLE = /\$\{([A-Za-z_]\w*)\}/g;
/** A field of the sender's reply. */
const FIELD = /(?<!\$)\{([\w.-]+)\}/g;

export function httpCall(url: string, headers: Record<string, string> = {}): HttpCall {
  const names = [url, ...Object.values(headers)].flatMap((text) => [...text.matchAll(VARIABLE)]);
  return { via: "http", url, headers, credentials: [...new Set(names.map(([, name = ""]) => name))] };
}

/** The text goes into the template's strings, so that nothing in it can change the body's shape. */
export function bodyOf(template: string, text: string): string {
  return template.split(TEXT).join(JSON.stringify(text).slice(1, -1));
}

export function callsFor({ send, read }: Destination, text: string): Pick<ProposedEffect, "call" | "readBack"> {
  const base = send.via === "http" && send.url.search(VARIABLE) < 0 ? send.url : undefined;
  const find: FindCall = { via: "find", credentials: read.credentials, read, text, base };
  return {
    call: send.via === "http" ? { ...send, body: bodyOf(send.body ?? "", text) } : { ...send, input: `${text}\n` },
    readBack: { call: find },
  };
}

function fieldOf({ output, value }: Reply, name: string): string | undefined {
  let found: unknown;
  try {
    found = name.split(".").reduce((outer, key) => Object(outer)[key], JSON.parse(output));
  } catch {
    // A reply that is not JSON has only the two names below.
  }
  if (name === "location") found ??= Object(value).location;
  if (name === "reply") found ??= output.trim().split(/\s+/).at(-1);
  return (typeof found === "string" && found !== "") || typeof found === "number" ? String(found) : undefined;
}

export function isAllFromReply(url: string): boolean {
  return url.match(FIELD)?.[0] === url;
}

/** Where to read, or nothing while the reply does not say. A field that is only a part of it cannot change the host. */
export function addressOf(template: string, reply: Reply | null, base?: string): string | undefined {
  const field = (name: string): string | undefined => (reply?.status === "ok" ? fieldOf(reply, name) : undefined);
  if ([...template.matchAll(FIELD)].some(([, name = ""]) => field(name) === undefined)) return undefined;
  if (isAllFromReply(template)) {
    const given = field(template.slice(1, -1)) ?? "";
    return URL.canParse(given, base) ? new URL(given, base).href : undefined;
  }
  const encoded = (part: string): string => part.split("/").filter(Boolean).map(encodeURIComponent).join("/");
  return template.replace(FIELD, (_, name: string) => encoded(field(name) ?? ""));
}
