import type { CommandCall } from "./command.ts";
import { type HttpCall, PLACEHOLDER } from "./http.ts";

/** A command or an address that the owner gave. A `body` is a template until `carrying` fills it. */
export type OwnersCall = CommandCall | HttpCall;

export const TEXT = "{text}";

/** A place for the text, or for a field of the sender's reply. */
export const FIELD = /(?<!\$)\{([\w.-]+)\}/g;

export function variablesIn(texts: readonly string[]): string[] {
  return [...new Set(texts.flatMap((text) => Array.from(text.matchAll(PLACEHOLDER), ([, name = ""]) => name)))];
}

export function httpCall(url: string, headers: Record<string, string> = {}): HttpCall {
  return { via: "http", url, headers, credentials: variablesIn([url, ...Object.values(headers)]) };
}

/** Unless it is the whole body, the text goes into a JSON string, so that nothing in it can change the body's shape. */
export function bodyOf(template: string, text: string): string {
  return template === TEXT ? text : template.split(TEXT).join(JSON.stringify(text).slice(1, -1));
}

export function carrying(send: OwnersCall, text: string): OwnersCall {
  return send.via === "http" ? { ...send, body: bodyOf(send.body ?? TEXT, text) } : { ...send, input: `${text}\n` };
}
