import type { CommandCall } from "../../capabilities/calls/command.ts";
import {
  bodyOf,
  type Destination,
  httpCall,
  isAllFromReply,
  TEXT,
  VARIABLE,
} from "../../capabilities/content/destination.ts";
import { badInput } from "../../kernel/errors.ts";
import { SIZE } from "../../kernel/limits.ts";
import { command, type Field, optional, repeated, text } from "../../operations/fields.ts";
import type { Parsed } from "../../operations/operation.ts";

const HEADER = /^([\w-]+):\s*([ -~]+)$/;

/** A variable may hold its start, or all of it. */
export function isAddress(url: string): boolean {
  const filled = url.replace(/^\$\{\w+\}/, "https://host").replace(VARIABLE, "1");
  return /^https?:\/\/[^/{}@]+(\/|$)/i.test(filled) && URL.canParse(filled);
}

function isTemplate(body: string): boolean {
  try {
    return body.split(TEXT).length === 2 && JSON.parse(bodyOf(body, "a\n")) !== undefined;
  } catch {
    return false;
  }
}

const header = (help: string): Field<string> =>
  text("HEADER", help, SIZE.command, (given) => HEADER.test(given), "NAME: VALUE, in ASCII");

export const destinationFields = {
  publish_command: optional(command("What publishes it, with the text on stdin")),
  webhook: optional(
    text(
      "URL",
      `Where to POST it. Here and in headers, '\${NAME}' reads a variable`,
      SIZE.command,
      isAddress,
      "an http or https address with no login",
    ),
  ),
  header: repeated(header("A header for the webhook")),
  body: optional(
    text(
      "JSON",
      `The webhook's body (default: {"text":"${TEXT}"})`,
      SIZE.command,
      isTemplate,
      `JSON with ${TEXT} in one string`,
    ),
  ),
  read_command: optional(command("What prints the published text. The sender's output is in $PAWL_REPLY")),
  read_url: optional(
    text(
      "URL",
      "Where the published text is. {FIELD}, {location} and {reply} come from the sender's reply",
      SIZE.command,
      (given) => isAllFromReply(given) || isAddress(given),
      "an http or https address with fields only after its host, or one {FIELD}",
    ),
  ),
  read_header: repeated(header("A header for --read-url")),
  credential: repeated(
    text(
      "NAME",
      "A variable that only your two commands may see",
      SIZE.id,
      (given) => /^[A-Za-z_]\w*$/.test(given),
      "a variable's name",
    ),
  ),
};
type Input = Parsed<typeof destinationFields>;

const flag = (name: string): string => `--${name.replaceAll("_", "-")}`;

function requireFlagsFit(input: Input): void {
  const hint = "See: pawl content start --help";
  for (const [one, other] of [
    ["publish_command", "webhook"],
    ["read_command", "read_url"],
  ] as const)
    if (!input[one] === !input[other])
      throw badInput("bad_usage", `Exactly one of ${flag(one)} and ${flag(other)} is needed.`, hint);
  for (const [part, whole] of [
    ["header", "webhook"],
    ["body", "webhook"],
    ["read_header", "read_url"],
  ] as const)
    if (input[part] && !input[whole]) throw badInput("bad_usage", `${flag(part)} is only for ${flag(whole)}.`, hint);
  if (input.read_header && isAllFromReply(input.read_url ?? "")) {
    const message = "--read-header would go to whatever host the reply names.";
    throw badInput("bad_usage", message, "Name the host in --read-url, and take only the path from the reply.");
  }
}

function headersOf(given: readonly string[] = []): Record<string, string> {
  const pairs = given.map((each) => HEADER.exec(each) ?? []);
  return Object.fromEntries(pairs.map(([, name = "", value = ""]) => [name.toLowerCase(), value]));
}

export function destinationOf(input: Input): Destination {
  requireFlagsFit(input);
  const { webhook, read_url, body = `{"text":"${TEXT}"}`, credential: credentials = [] } = input;
  const run = (command = ""): CommandCall => ({ via: "command", command, credentials });
  const headers = { "content-type": "application/json", ...headersOf(input.header) };
  return {
    send: webhook ? { ...httpCall(webhook, headers), body } : run(input.publish_command),
    read: read_url ? httpCall(read_url, headersOf(input.read_header)) : run(input.read_command),
  };
}
