import type { Call, Reply } from "../../kernel/capability/call.ts";
import { inert } from "../../views/plain.ts";
import { command } from "../calls/command.ts";
import { type HttpCall, http } from "../calls/http.ts";
import type { Provider, Surroundings } from "../capability.ts";
import { addressOf, type FindCall } from "./destination.ts";
import { holdsText, isHtml, pageText } from "./page-text.ts";
import { normalised } from "./text.ts";

/** A source as every host is shown it. */
export function sourceText(raw: string): string {
  return inert(normalised(isHtml(raw) ? pageText(raw) : raw));
}

export function isBinary(text: string): boolean {
  return text.includes("\0") || text.startsWith("%PDF-");
}

/** Fetches a source. A page's markup is dropped here, since it would use up all that is kept of a reply. */
export const page: Provider = {
  describe: (call: Call): string => http.describe(call as HttpCall),
  async call(call: Call, surroundings: Surroundings): Promise<Reply> {
    const reply = await http.call(call as HttpCall, surroundings);
    const output = sourceText(reply.output);
    if (reply.status === "ok" && (isBinary(reply.output) || /(\ufffd[^\ufffd]*){4}/.test(output)))
      return { status: "failed", output: "It is not text in UTF-8. Save it as a file, and give that." };
    return { ...reply, output };
  },
};

/** Answers `ok` only when it finds the whole text. Its value is the address at which it did. */
export const find: Provider<FindCall> = {
  describe: ({ read }: FindCall): string => (read.via === "http" ? http.describe(read) : command.describe(read)),
  async call({ read, text, base }: FindCall, surroundings: Surroundings): Promise<Reply> {
    const url = read.via === "http" ? addressOf(read.url, surroundings.last, base) : null;
    if (url === undefined) return { status: "pending", output: "No reply has given the address to read." };
    const reply =
      read.via === "http"
        ? await http.call({ ...read, url: url ?? "" }, surroundings)
        : await command.call(read, surroundings);
    if (reply.status !== "ok") return reply;
    return holdsText(reply.output, text)
      ? { status: "ok", output: "", value: url }
      : { status: "pending", output: "What was read back does not hold the whole text." };
  },
};
