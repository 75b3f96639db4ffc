import { isIP } from "node:net";
import { refusal } from "../kernel/errors.ts";
import type { Translator } from "../kernel/language.ts";
import { SIZE } from "../kernel/limits.ts";
import type { Context } from "../operations/context.ts";
import { number, optional, repeated, text, toggle } from "../operations/fields.ts";
import { defineOperation, type Parsed } from "../operations/operation.ts";
import { lines } from "../views/layout.ts";

const isName = (name: string): boolean => /^[a-z\d]([a-z\d.-]*[a-z\d])?$/i.test(name);

const fields = {
  port: optional(number("N", "The port; 0 takes any free one (default 7295)", { min: 0, max: 65_535, whole: true })),
  no_open: toggle("Open no browser"),
  listen: optional(
    text(
      "ADDRESS",
      "The address to serve on (default 127.0.0.1). It is plain HTTP",
      SIZE.id,
      (address) => isIP(address) > 0,
      "an IP address",
    ),
  ),
  allow_host: repeated(text("NAME", "Also answer to this host name, as behind a proxy", 253, isName, "a host name")),
};
export type Serving = Parsed<typeof fields>;

export interface Served {
  url: string;
  /** Its token can read everything, and change nothing. */
  read_only_url: string;
}

export const dashboard = defineOperation({
  summary: "Open a page of what needs you, what is proven and what it cost",
  who: "owner",
  writes: false,
  stoppable: true,
  ownsOutput: true,
  fields,
  example: "pawl dashboard --port 8080 --no-open",
  async run(context: Context, input: Serving): Promise<Served> {
    if (context.consumer === "ai") {
      const message = "The dashboard's token makes its holder the owner, so it is given to no AI.";
      throw refusal("owner_only", message, "The owner can run it in a terminal of their own.");
    }
    return (await import("./serve.ts")).serve(context, input);
  },
  text: ({ url, read_only_url }: Served, t: Translator): string =>
    lines(
      t`The dashboard: ${url}`,
      t`Read-only, for a second screen: ${read_only_url}`,
      t`Whoever has the first link acts as you. Both end with this command; Ctrl-C stops it.`,
    ),
});
