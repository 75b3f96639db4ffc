import { buildCommand } from "../operations/command-line.ts";
import { infoOf } from "../operations/fields.ts";
import type { Operation } from "../operations/operation.ts";
import { type Entry, everyEntry } from "../table.ts";
import { columns, lines } from "../views/layout.ts";
import { verbsOf } from "./find-verb.ts";

const FIRST = ["run", "evolve", "status", "inbox", "dashboard", "digest", "goal diff", "goal land"];

async function summaries(entries: readonly Entry[]): Promise<string[]> {
  return columns(await Promise.all(entries.map(async ({ verb, load }) => [verb, (await load()).summary])), "  ");
}

export async function generalHelp(): Promise<string> {
  const entries = everyEntry();
  const groups = new Map<string, string[]>();
  for (const { verb } of entries.filter(({ verb }) => verb.includes(" "))) {
    const [group = "", word = ""] = verb.split(" ");
    groups.set(group, [...(groups.get(group) ?? []), word]);
  }
  return lines(
    "Pawl runs coding agents in bounded turns and verifies their work itself.",
    "",
    '  pawl run "Make the failing tests pass" --check "npm test"',
    "",
    "Most used:",
    await summaries(FIRST.flatMap((first) => entries.filter(({ verb }) => verb === first))),
    "",
    "Groups:",
    columns(
      [...groups].map(([group, words]) => [group, words.join(", ")]),
      "  ",
    ),
    "",
    "Other commands:",
    await summaries(entries.filter(({ verb }) => !verb.includes(" ") && !FIRST.includes(verb))),
    "",
    "Every command takes --json, --goal ID, --agent NAME, --key KEY, --consumer ai, -C DIR, --debug and --help.",
    "Exit codes: 0 done, 1 refused or failed, 2 bad usage, 3 not now.",
  );
}

export async function groupHelp(group: string): Promise<string> {
  return lines("Commands:", await summaries(verbsOf(group)), "", `See each with: pawl ${group} COMMAND --help`);
}

export async function commandHelp(verb: string, operation: Operation): Promise<string> {
  const places = (operation.positional ?? []).map((name) => {
    const schema = operation.fields[name];
    const { value, repeats } = infoOf(schema ?? {});
    return schema?.def.type === "optional" ? `[${value}${repeats ? "…" : ""}]` : value;
  });
  const command = buildCommand(verb, operation).usage([...places, "[flags]"].join(" "));
  return lines(
    command
      .configureHelp({ helpWidth: Math.min(process.stdout.columns || 110, 120) })
      .helpInformation()
      .trimEnd(),
    operation.who === "owner" && "\nOnly the owner may run it.",
    operation.example && `\nExample:\n  ${operation.example}`,
    verbsOf(verb).length > 0 && `\n${await groupHelp(verb)}`,
  );
}
