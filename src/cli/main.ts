import { resolve } from "node:path";
import { badInput, codeOf } from "../kernel/errors.ts";
import { quoted } from "../kernel/text.ts";
import { parseArguments } from "../operations/command-line.ts";
import { peekTranslator } from "../operations/language.ts";
import { type CallOptions, Session } from "../operations/session.ts";
import type { Entry } from "../table.ts";
import type { Inbox } from "../views/inbox-text.ts";
import { safeJson } from "../views/plain.ts";
import type { Progress } from "../views/progress.ts";
import { findVerb, leadingWord, verbsOf } from "./find-verb.ts";
import { LEFT_OUT } from "./left-out.ts";
import { isAtTerminal, putVerbatim } from "./output.ts";
import { printError, printJson, printText, printVerbatim } from "./print.ts";

/** Set by the build. */
declare const PAWL_VERSION: string;

const BAD_USAGE = 2;
const NOT_NOW = 3;

function say(json: boolean, name: string, text: string): number {
  if (json) printJson({ ok: true, [name]: text });
  else printText("stdout", text);
  return 0;
}

function warn(progress: Progress): void {
  if (progress.type === "warning") printText("stderr", `! ${progress.text}`);
}

async function runVerb(
  { verb, load }: Entry,
  argv: readonly string[],
  json: boolean,
  wantsHelp: boolean,
  debug: boolean,
): Promise<number> {
  const operation = await load();
  const { input, folder, help } = parseArguments(verb, operation, argv);
  if (help || wantsHelp) return say(json, "help", await (await import("./help.ts")).commandHelp(verb, operation));

  const session = new Session("cli", resolve(folder ?? "."), process.env);
  const verbatim = (output: object): void => printVerbatim(json ? safeJson(output) : operation.text(output, session.t));
  const call = (options: CallOptions): Promise<object> =>
    session.call(verb, operation, input, { ...options, announce: verbatim });
  const isForProgram = json || operation.ownsOutput || (input.format ?? "text") !== "text";
  // What streams to stdout leaves nothing to clean up, so a signal may just end it.
  const streams = operation.verbatim && input.output === undefined;
  try {
    const output = await (operation.stoppable && !streams
      ? (await import("./attend.ts")).attend(isForProgram, call, operation.ownsOutput)
      : call({ report: warn, print: json ? undefined : putVerbatim }));
    if (operation.ownsOutput) return 0;
    const isGuided =
      verb === "inbox" && !json && !input.all && !input.limit && isAtTerminal() && session.isOwnersOwn(input);
    const cards = isGuided ? (output as Inbox).cards : [];
    if (cards.length > 0) await new (await import("./guide.ts")).Guide(session).walk(cards, input.goal);
    else if (operation.verbatim) verbatim(output);
    else if (json) printJson(output);
    else printText("stdout", operation.text(output, session.t));
    return operation.isNotNow?.(output) ? NOT_NOW : 0;
  } catch (error) {
    if (codeOf(error) === LEFT_OUT) throw error;
    return printError(error, json, debug, session.t);
  } finally {
    await session.close();
  }
}

/** No verb was named: the version, help, or a group that needs one of its verbs. */
async function runBare(
  group: string | undefined,
  rest: readonly string[],
  json: boolean,
  wantsHelp: boolean,
): Promise<number> {
  if (rest.includes("--version") || rest.includes("-V")) return say(json, "version", PAWL_VERSION);
  const { generalHelp, groupHelp } = await import("./help.ts");
  const isAsked = wantsHelp || rest.includes("--help") || rest.includes("-h");
  const stray = rest.find((word) => word !== "--json");
  if (group === undefined && (isAsked || stray === undefined)) return say(json, "help", await generalHelp());
  if (group === undefined)
    throw badInput("bad_usage", `There is no command to go with ${quoted(stray)}.`, "See: pawl --help");
  if (isAsked) return say(json, "help", await groupHelp(group));
  const words = verbsOf(group).map(({ verb }) => verb.slice(group.length + 1));
  throw badInput("bad_usage", `pawl ${group} needs a command: ${words.join(", ")}.`, `See: pawl ${group} --help`);
}

async function runLine(argv: readonly string[]): Promise<number> {
  // An error may come before the flags are parsed, and must still be in the form that was asked for.
  const flags = argv.slice(0, argv.includes("--") ? argv.indexOf("--") : undefined);
  const json = flags.some(
    (word, i) => word === "--json" || word === "--format=json" || (word === "json" && flags[i - 1] === "--format"),
  );
  const debug = flags.includes("--debug");
  try {
    const { entry, group, rest, wantsHelp } = findVerb(argv);
    return await (entry ? runVerb(entry, rest, json, wantsHelp, debug) : runBare(group, rest, json, wantsHelp));
  } catch (error) {
    if (codeOf(error) === LEFT_OUT) throw error;
    return printError(error, json, debug, await peekTranslator(process.env));
  }
}

/** Runs one command line and returns its exit code. */
export async function main(argv: readonly string[]): Promise<number> {
  const code = await runLine(argv);
  // Hosts take a hook's exit 2 as an order to block, and show its exit 1 as an error, which only bad usage deserves.
  return leadingWord(argv) === "hook" ? Number(code === BAD_USAGE) : code;
}
