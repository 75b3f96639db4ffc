import { Command, Help, Option } from "commander";
import { helpOf, optionsOf } from "../operations/command-line.ts";
import { infoOf } from "../operations/fields.ts";
import type { Operation } from "../operations/operation.ts";
import { type Entry, everyEntry } from "../table.ts";
import { columns, lines } from "../views/layout.ts";
import { verbsOf } from "./find-verb.ts";

/** In the order in which a first goal needs them. */
const FIRST = ["run", "status", "inbox", "goal diff", "goal land"];

/** Commands of one word, by what they are for. One that is not named here is shown as upkeep. */
const USES = {
  "Review code": ["evolve", "review", "check"],
  "Follow the work": ["dashboard", "digest", "history", "cost", "workers", "steer"],
  "Share it": ["report", "verify", "export", "import"],
  "Set up": ["install", "uninstall", "config", "connect", "service", "completion", "schema"],
  "For agents": ["ask", "request", "refresh-state", "heartbeat", "join", "detach", "mcp", "hook"],
};

/** A flag that is longer, with its choices, has its help on the next line. */
const WIDEST_TERM = 26;

async function summaries(entries: readonly Entry[]): Promise<string[]> {
  return columns(await Promise.all(entries.map(async ({ verb, load }) => [verb, (await load()).summary])), "  ");
}

function width(): number {
  return Math.min(process.stdout.columns || 110, 120);
}

function listing(rows: Record<string, readonly string[]>): string[] {
  const help = Object.assign(new Help(), { helpWidth: width() });
  const widest = Math.max(...Object.keys(rows).map(({ length }) => length));
  return Object.entries(rows).map(([term, words]) => help.formatItem(term, widest, words.join(", "), help));
}

export async function generalHelp(): Promise<string> {
  const entries = everyEntry();
  const groups: Record<string, string[]> = {};
  for (const [group = "", word] of entries.map(({ verb }) => verb.split(" ")))
    if (word) groups[group] = [...(groups[group] ?? []), word];
  const named = [...FIRST, ...Object.values(USES).flat()];
  const upkeep = entries.map(({ verb }) => verb).filter((verb) => !verb.includes(" ") && !named.includes(verb));
  return lines(
    "Pawl runs coding agents in bounded turns and verifies their work itself.",
    "",
    '  pawl run "Make the failing tests pass" --check "npm test"',
    "",
    "Start with these:",
    await summaries(FIRST.flatMap((first) => entries.filter(({ verb }) => verb === first))),
    "",
    "More commands:",
    listing({ ...USES, Upkeep: upkeep }),
    "",
    "Groups, as in pawl goal show:",
    listing(Object.fromEntries(Object.entries(groups).sort(([a], [b]) => (a < b ? -1 : 1)))),
    "",
    "Every command takes --help, --json and -C DIR.",
    "Exit codes: 0 done, 1 refused or failed, 2 bad usage, 3 not now.",
  );
}

export async function groupHelp(group: string): Promise<string> {
  return lines("Commands:", await summaries(verbsOf(group)), "", `See each with: pawl ${group} COMMAND --help`);
}

/** A command's arguments as its usage shows them. */
export function placesOf(operation: Operation): string[] {
  return (operation.positional ?? []).map((name) => {
    const { value, repeats, isOptional } = infoOf(operation.fields[name]);
    return isOptional ? `[${value}${repeats ? "…" : ""}]` : `${value}`;
  });
}

function formatItem(term: string, widest: number, description: string, help: Help): string {
  const row = (start: string): string =>
    Help.prototype.formatItem.call(help, start, Math.min(widest, WIDEST_TERM), description, help);
  return term.length > WIDEST_TERM ? `  ${term}\n${row("")}` : row(term);
}

function commandOf(verb: string, operation: Operation): Command {
  const command = new Command(`pawl ${verb}`).description(`${operation.summary}.`).helpOption(false);
  for (const [name, { info }] of Object.entries(operation.fields))
    if (operation.positional?.includes(name)) command.argument(`[${info.value}]`, info.help);
  for (const flag of optionsOf(operation)) {
    const { flags, value, group } = flag;
    const option = new Option(value === null ? flags : `${flags} <${value}>`, helpOf(flag));
    // `--no-block` is a switch of its own, not the opposite of a `--block`.
    option.negate = false;
    if (group !== null) command.addOption(option.helpGroup(group));
  }
  return command;
}

export async function commandHelp(verb: string, operation: Operation): Promise<string> {
  const command = commandOf(verb, operation).usage([...placesOf(operation), "[flags]"].join(" "));
  return lines(
    command.configureHelp({ helpWidth: width(), formatItem }).helpInformation().trimEnd(),
    operation.who === "owner" && "\nOnly the owner may run it.",
    operation.example && `\nExample:\n  ${operation.example}`,
    verbsOf(verb).length > 0 && `\n${await groupHelp(verb)}`,
  );
}
