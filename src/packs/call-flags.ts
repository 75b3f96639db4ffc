import { PLACEHOLDER } from "../capabilities/calls/http.ts";
import { bodyOf, FIELD, httpCall, type OwnersCall, TEXT, variablesIn } from "../capabilities/calls/owners-call.ts";
import { badInput } from "../kernel/errors.ts";
import { parseJson } from "../kernel/json.ts";
import { SIZE } from "../kernel/limits.ts";
import type { Context } from "../operations/context.ts";
import { type Field, optional, repeated, secret } from "../operations/fields.ts";
import type { Parsed } from "../operations/operation.ts";
import type { Env } from "../providers/environment.ts";
import { entriesIn, type Given, requireNoSecret } from "./literal-secret.ts";

const HEADER = /^([\w!#$%&'*+.^`|~-]+):\s*([!-~][\t -~]*)$/;
const DEFAULT_BODY = `{"text":"${TEXT}"}`;

/** A host and a path. Run as a command it would fail, and leave in doubt whether anything was sent. */
const LACKS_SCHEME = /^(localhost|[\w-]+(\.[\w-]+)+)(:\d+)?\/\S*$/;

export function callField(help: string): Field<string> {
  return secret("CMD|URL", help, SIZE.command);
}

/** What every pack takes that calls the owner's commands or addresses. */
export const callFields = {
  body: optional(secret("JSON", `What an address is sent (default: ${DEFAULT_BODY})`, SIZE.command)),
  header: repeated(secret("NAME:VALUE", `A header. In it or an address, '\${NAME}' reads a variable`, SIZE.command)),
  read_header: repeated(secret("NAME:VALUE", "A header for reads alone, as at another host", SIZE.command)),
  credential: repeated(secret("NAME", "A variable that holds a secret for your commands", SIZE.id)),
};
type CallFlags = Parsed<typeof callFields>;

/** An address may be a secret as a whole, as a webhook's is. */
export function isAddress(given: string): boolean {
  return /^([a-z]+:\/\/|\$\{\w+\}\S*$)/i.test(given);
}

function filledIn(calls: Given, { header = [], read_header = [] }: CallFlags): string[] {
  return [...entriesIn(calls).flatMap(([, value]) => (isAddress(value) ? value : [])), ...header, ...read_header];
}

export function credentialsOf(calls: Given, flags: CallFlags): string[] {
  return [...new Set([...(flags.credential ?? []), ...variablesIn(filledIn(calls, flags))])];
}

/** A name that is not fit to be one may be the secret itself, and is not shown. */
function requireSet(credentials: readonly string[], env: Env): void {
  const hint = "Export it, then run again.";
  if (!credentials.every((each) => /^[A-Za-z_]\w*$/.test(each)))
    throw badInput("bad_value", "A credential must be the name of a variable, and not its value.", hint);
  const unset = credentials.find((each) => !env[each]);
  if (unset !== undefined) throw badInput("bad_value", `The credential ${unset} is not set.`, hint);
}

/** No login is in it, and nothing that a reply could turn into another host. */
function isCallable(address: string, env: Env): boolean {
  const url = address.replace(PLACEHOLDER, (_, name: string) => env[name]?.trim() ?? "");
  return /^https?:\/\/[^/?#{}@]+([/?#]|$)/i.test(url) && URL.canParse(url);
}

function isTemplate(body: string): boolean {
  if (body.split(TEXT).length !== 2 || variablesIn([body]).length > 0) return false;
  return body === TEXT || parseJson(bodyOf(body, "a\n")) !== undefined;
}

/** `calls` are the flags that hold a command or an address. No message shows a value. */
export async function requireCallable(context: Context, calls: Given, flags: CallFlags): Promise<void> {
  const [{ body, header = [], read_header = [], credential }, credentials] = [flags, credentialsOf(calls, flags)];
  await requireNoSecret(context, { ...calls, body, header, read_header, credential }, credentials);
  if (![...header, ...read_header].every((each) => HEADER.test(each)))
    throw badInput("bad_value", "A header is not a name, a colon and a value in ASCII.", "Write it as: NAME:VALUE");
  const [, bare] = /\$([A-Z_][A-Z\d_]+)/.exec(filledIn(calls, flags).join(" ")) ?? [];
  if (bare)
    throw badInput("bad_value", `In an address or header, ${bare} needs braces.`, `Write it as: ${`\${${bare}}`}`);
  requireSet(credentials, context.env);
  for (const [flag, value] of entriesIn(calls)) {
    if (isAddress(value) ? isCallable(value, context.env) : !LACKS_SCHEME.test(value)) continue;
    const hint = "Start an address with http:// or https://, and put a login in --header. Start a path with ./ or /.";
    throw badInput("bad_value", `${flag} is not an address that Pawl can call.`, hint);
  }
  if (body !== undefined && !isTemplate(body)) {
    const hint = `Give JSON with ${TEXT} in one string and no variable, or that alone for plain text.`;
    throw badInput("bad_value", "--body is not a body that Pawl can fill.", hint);
  }
}

/**
 * A field that stays as it is typed would be published in the text's place, or read back in vain. Braces are the owner's
 * own in a query and in a command's arguments, as for GraphQL and jq, unless they ask for the text where it is sent.
 */
export function requireNoField(sends: Given, reads: Given): void {
  const startOf = (value: string): string => value.split(isAddress(value) ? "?" : " ")[0] ?? "";
  const found = [
    ...entriesIn(sends).map(([flag, value]) => [flag, value.match(FIELD)?.find((field) => field === TEXT)]),
    ...entriesIn({ ...sends, ...reads }).map(([flag, value]) => [flag, startOf(value).match(FIELD)?.[0]]),
  ];
  const [flag, field] = found.find(([, each]) => each) ?? [];
  const hint =
    "A command gets the text on stdin, and the sender's reply in $PAWL_REPLY. An address gets the text by --body.";
  if (field) throw badInput("bad_value", `${flag} holds ${field}, which nothing would fill.`, hint);
}

function hostOf(address: string): string | undefined {
  return /^(\w+:\/\/)?[^/?#]*/.exec(address)?.[0].toLowerCase();
}

/** A later header takes the place of an earlier one of its name. */
function headersOf(given: readonly string[]): Record<string, string> {
  const pairs = given.map((each) => HEADER.exec(each) ?? []);
  return Object.fromEntries(pairs.map(([, name = "", value = ""]) => [name.toLowerCase(), value.trim()]));
}

/** The owner's calls. The headers of an address that is sent to never reach another host. */
export function callsOf(
  send: string | undefined,
  reads: string[],
  flags: CallFlags,
): { send: OwnersCall | undefined; reads: OwnersCall[] } {
  const { body = DEFAULT_BODY, header = [], read_header = [] } = flags;
  const [sentTo, isReadAt] = [send !== undefined && isAddress(send) ? send : undefined, reads.some(isAddress)];
  const isOfUse = { "--body": sentTo, "--header": sentTo ?? isReadAt, "--read-header": isReadAt };
  for (const [flag] of entriesIn({ body: flags.body, header, read_header }))
    if (!isOfUse[flag as keyof typeof isOfUse])
      throw badInput("bad_usage", `${flag} is for an address, and none is given.`, "Leave it out.");

  const credentials = credentialsOf({ send, reads }, flags);
  const run = (command: string): OwnersCall => ({ via: "command", command, credentials });
  const get = (url: string): OwnersCall =>
    httpCall(url, headersOf([...(hostOf(sentTo ?? url) === hostOf(url) ? header : []), ...read_header]));
  const type = `content-type:${body === TEXT ? "text/plain;charset=utf-8" : "application/json"}`;
  const post = (url: string): OwnersCall => ({ ...httpCall(url, headersOf([type, ...header])), body });
  return {
    send: send === undefined ? undefined : (sentTo ? post : run)(send),
    reads: reads.map((read) => (isAddress(read) ? get : run)(read)),
  };
}
