import { writeFileSync } from "node:fs";
import { placesOf } from "../src/cli/help.ts";
import { helpOf, optionsOf } from "../src/operations/command-line.ts";
import { infoOf } from "../src/operations/fields.ts";
import { flagOf } from "../src/operations/input.ts";
import type { Operation } from "../src/operations/operation.ts";
import { everyEntry } from "../src/table.ts";
import { lines } from "../src/views/layout.ts";

export const REFERENCE = "docs/commands.md";

/** Fewer flags in common with an earlier command are quicker to read again than to look up. */
const WORTH_A_LINK = 4;

interface Row {
  name: string;
  text: string;
}

const prose = (text: string): string => text.replace(/[\\*<[$]/g, "\\$&");
const link = (verb: string, label: string = verb): string => `[${label}](#pawl-${verb.replace(" ", "-")})`;

function rowsOf({ fields, positional = [] }: Operation): Row[] {
  const names = [...positional, ...Object.keys(fields).filter((name) => !positional.includes(name))];
  return names.map((field) => {
    const { value, help, repeats, isOptional } = infoOf(fields[field]);
    const isFlag = !positional.includes(field);
    const name = isFlag ? flagOf(field) : `${value}`;
    const isRequired = isFlag && !isOptional;
    const term = isFlag && value ? `${name} ${value}` : name;
    return {
      name,
      text: `- \`${term}\`: ${prose(help)}.${repeats ? " Repeats." : ""}${isRequired ? " Required." : ""}`,
    };
  });
}

/** `earlier` has the rows that each command before it has spelled out, and gets this one's. */
function section(verb: string, operation: Operation, earlier: Map<string, Set<string>>): string {
  let rows = rowsOf(operation);
  const borrowed: string[] = [];
  for (const [other, texts] of earlier) {
    const same = rows.filter(({ name, text }) => name.startsWith("--") && texts.has(text));
    if (same.length < WORTH_A_LINK) continue;
    borrowed.push(`- As for ${link(other)}: ${same.map(({ name }) => `\`${name}\``).join(", ")}.`);
    rows = rows.filter((row) => !same.includes(row));
  }
  earlier.set(verb, new Set(rows.map(({ text }) => text)));
  const usage = placesOf(operation).length > 0 ? ` Takes \`${placesOf(operation).join(" ")}\`.` : "";
  return lines(
    ["", `## pawl ${verb}`, ""],
    `${prose(operation.summary)}.${operation.who === "owner" ? " **Owner only.**" : ""}${usage}`,
    rows.length + borrowed.length > 0 && ["", rows.map(({ text }) => text), borrowed],
    operation.example && ["", `Example: \`${operation.example}\``],
  );
}

function globalFlags(operation: Operation): string[] {
  return optionsOf({ ...operation, fields: {} })
    .filter(({ group }) => group !== null)
    .map((option) => `- \`${option.flags}${option.value ? ` ${option.value}` : ""}\`: ${prose(helpOf(option))}.`);
}

/** The whole page, from the table that the command line and the library are made from. */
export async function referencePage(): Promise<string> {
  const commands = await Promise.all(everyEntry().map(async ({ verb, load }) => ({ verb, operation: await load() })));
  const index = new Map<string, string[]>();
  for (const { verb } of commands.toSorted((a, b) => (a.verb < b.verb ? -1 : 1))) {
    const [first = "", second] = verb.split(" ");
    const group = commands.some((other) => other.verb.startsWith(`${first} `)) ? `\`${first}\`` : "One word";
    index.set(group, [...(index.get(group) ?? []), link(verb, second)]);
  }
  const earlier = new Map<string, Set<string>>();
  return lines(
    "<!-- Written by `npm run reference`. To change it, change the operation. -->",
    ["", "# Commands", ""],
    "What `pawl COMMAND --help` says, for every command. [The command line](command-line.md) has JSON, exit codes and limits.",
    "An [agent](command-line.md#owner-and-agent) may run those that are not marked **Owner only**.",
    "",
    Array.from(index, ([group, links]) => `- ${group}: ${links.join(", ")}`),
    ["", "## Flags of every command", ""],
    commands.slice(0, 1).map(({ operation }) => globalFlags(operation)),
    commands.map(({ verb, operation }) => section(verb, operation, earlier)),
    "",
  );
}

if (process.argv[1] === import.meta.filename) writeFileSync(REFERENCE, await referencePage());
