import type { Call, Reply } from "../../kernel/capability/call.ts";
import type { ProposedEffect } from "../../kernel/capability/outside.ts";
import { parseJson } from "../../kernel/json.ts";
import { carrying, FIELD, type OwnersCall, variablesIn } from "../calls/owners-call.ts";

/** The owner's two calls. The address that is read may take fields from the sender's reply. */
export interface Destination {
  send: OwnersCall;
  read: OwnersCall;
}

/** Looks for a text with the owner's call. */
export interface FindCall extends Call {
  via: "find";
  read: Destination["read"];
  text: string;
  /** What a relative address in the reply starts from. */
  base?: string;
}

export function callsFor({ send, read }: Destination, text: string): Pick<ProposedEffect, "call" | "readBack"> {
  const base = send.via === "http" && variablesIn([send.url]).length === 0 ? send.url : undefined;
  const find: FindCall = { via: "find", credentials: read.credentials, read, text, base };
  return { call: carrying(send, text), readBack: { call: find } };
}

function fieldOf({ output, value }: Reply, name: string): string | undefined {
  let found = name.split(".").reduce((outer, key) => Object(outer)[key], parseJson(output));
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
  const encoded = (part: string): string =>
    part.toWellFormed().split("/").filter(Boolean).map(encodeURIComponent).join("/");
  return template.replace(FIELD, (_, name: string) => encoded(field(name) ?? ""));
}
