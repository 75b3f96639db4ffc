import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "shell-quote";
import { expect, test } from "vitest";
import { REFERENCE, referencePage } from "../../scripts/reference.ts";
import { findVerb } from "../../src/cli/find-verb.ts";
import { parseGoalFile } from "../../src/formats/goal-file.ts";
import { newContract } from "../../src/kernel/contract.ts";
import { specErrors } from "../../src/kernel/spec/spec-errors.ts";
import { optionsOf, parseArguments, spellingsOf } from "../../src/operations/command-line.ts";
import { settingName, settingValue } from "../../src/operations/config/setting-value.ts";
import { optional } from "../../src/operations/fields.ts";
import { parseInput } from "../../src/operations/input.ts";
import { readCommand } from "../../src/operations/request/read-command.ts";
import { everyEntry } from "../../src/table.ts";
import { REPO } from "../support/sandbox.ts";
import { blocksOf, linesOf, PAGES, proseOf, read, spansOf } from "./pages.ts";

/** Stands for whatever the reader puts there. */
const isPlaceholder = (word) => /^[A-Z_]+$/.test(word);

/** The arguments of each `pawl` in a line of shell. */
function callsIn(line) {
  const commands = [[]];
  for (const part of parse(line.replace(/^(\$ |!)/, ""), (name) => `$${name}`)) {
    if (typeof part === "string" || part.op === "glob") commands.at(-1).push(part.pattern ?? part);
    else commands.push([]);
  }
  return commands.flatMap((words) => {
    const [program, ...args] = words.slice(words.findIndex((word) => !/^\w+=/.test(word)));
    const inner = words.flatMap((word) => /\$\((pawl .*)\)/.exec(word)?.[1] ?? []).flatMap(callsIn);
    return program === "pawl" ? [args, ...inner] : inner;
  });
}

/**
 * Throws what the command line would, short of running. A mention in a sentence may leave out what is required, end
 * in a flag without its value, and have placeholders for values of any kind.
 */
async function vet(args, isMention) {
  if (isMention && isPlaceholder(args[0] ?? "")) return;
  const words = isMention ? args.filter((word) => !/^(…|\[.*\])$/.test(word)) : args;
  const { entry, group, rest } = findVerb(words);
  if (!entry) {
    const isWhole = rest.length > 0 ? /^--(help|version)$/.test(rest.join(" ")) : isMention || !group;
    if (!isWhole) throw new Error("It names no command.");
    return;
  }
  const operation = await entry.load();
  const lacksValue =
    isMention && optionsOf(operation).some(({ flags, value }) => value !== null && flags === rest.at(-1));
  const { input, help } = parseArguments(entry.verb, operation, lacksValue ? rest.slice(0, -1) : rest);
  if (help) return;
  if (isMention) {
    const fields = Object.fromEntries(Object.entries(operation.fields).map(([name, it]) => [name, optional(it)]));
    const given = Object.entries(input).filter(([, value]) => ![value].flat().some(isPlaceholder));
    parseInput(entry.verb, { ...operation, fields }, Object.fromEntries(given));
  } else parseInput(entry.verb, operation, input);
  if (entry.verb === "config set" && input.value) settingValue(settingName(input.name), input.value, REPO);
  if (entry.verb === "request" && input.command) await readCommand(input.command);
}

async function faultsIn(lines, isMention) {
  const faults = [];
  for (const line of lines)
    for (const args of callsIn(line))
      await vet(args, isMention).catch((error) => faults.push(`${line}: ${error.message}`));
  return faults;
}

test("the reference is what the operations say", async () => {
  expect(read(REFERENCE), `${REFERENCE} is out of date. Write it again with: npm run reference`).toBe(
    await referencePage(),
  );
});

test.each([
  ["pawl goal lend", "no command"],
  ["cd app && PAWL_LANG=en pawl status --al | cat", "no flag"],
  ['eval "$(pawl completion dash)"', "not valid"],
  ["$ pawl run --turns many", "not valid"],
  ["pawl config set notify.per_day often", "not a whole number"],
  ['pawl request "quota set --max-truns 5"', "no flag"],
])("the line %s would be caught, in a block or in a sentence", async (line, fault) => {
  for (const isMention of [false, true])
    expect(await faultsIn([line], isMention)).toEqual([expect.stringContaining(fault)]);
});

test("every pawl command in a code block, and each command's own example, is whole and valid", async () => {
  const typed = PAGES.flatMap((page) => blocksOf(page, "sh")).flatMap(linesOf);
  const shown = PAGES.flatMap((page) => blocksOf(page, "text", "console")).flatMap(
    (block) => block.match(/(?<=^\$ |: )pawl .*/gm) ?? [],
  );
  const examples = await Promise.all(everyEntry().map(async ({ load }) => (await load()).example ?? ""));
  expect(typed.flatMap(callsIn).length).toBeGreaterThan(100);
  expect(await faultsIn([...typed, ...shown, ...examples, "pawl todo add"], false)).toEqual([
    "pawl todo add: TITLE is missing.",
  ]);
});

test("every pawl command in a sentence or a table is valid as far as it goes", async () => {
  const mentions = PAGES.flatMap(spansOf).filter((span) => /\bpawl /.test(span));
  expect(mentions.length).toBeGreaterThan(100);
  expect(await faultsIn(mentions, true)).toEqual([]);
});

/** Flags of the hosts, and of this repository's own scripts. */
const OTHERS_FLAGS = ["--version", "--safe-mode", "--settings", "--admin-policy", "--pure", "--keep"];

test("every flag that is named alone is some command's, and every npm script exists", async () => {
  const commands = await Promise.all(everyEntry().map(async ({ load }) => optionsOf(await load())));
  const flags = new Set([...OTHERS_FLAGS, ...commands.flat().flatMap(spellingsOf)]);
  const scripts = [...Object.keys(JSON.parse(read("package.json")).scripts), "e2e"];
  // These pages also describe the flags of their npm scripts.
  const ofPawl = PAGES.filter((page) => !/speed|simulation|CONTRIBUTING/.test(page));
  const named = ofPawl.flatMap(spansOf).flatMap((span) => /^--[\w-]+/.exec(span) ?? []);
  expect(named.filter((flag) => !flags.has(flag))).toEqual([]);
  const run = PAGES.flatMap((page) => read(page).match(/(?<=npm run )\w[\w:-]*/g) ?? []);
  expect(run.filter((script) => !scripts.includes(script))).toEqual([]);
});

test("every YAML block is a valid goal file, and every JSON block parses", async () => {
  const files = PAGES.flatMap((page) => blocksOf(page, "yaml"));
  expect(files).not.toEqual([]);
  for (const text of files) {
    const { spec } = await parseGoalFile(Buffer.from(text), "goal.yaml", newContract("", null), []);
    expect(specErrors(spec)).toEqual([]);
  }
  for (const text of PAGES.flatMap((page) => blocksOf(page, "json")))
    expect(() => JSON.parse(text), text).not.toThrow();
});

/** As GitHub names a page's headings. */
function anchorsOf(page) {
  const headings = proseOf(page).match(/(?<=^#+ ).*/gm) ?? [];
  return headings.map((text) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

const linksOf = (page) =>
  proseOf(page)
    .replace(/(`+).+?\1/gs, "")
    .match(/(?<=\]\()(?!https?:)[^)]+/g) ?? [];

test("every link leads to a file and a heading that exist", () => {
  const isBroken = (page, link) => {
    const [path, anchor] = link.split("#");
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(REPO, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  };
  expect(["#nowhere", "nowhere.md", "#limits"].map((link) => isBroken("README.md", link))).toEqual([true, true, false]);
  expect(
    PAGES.flatMap((page) => linksOf(page).flatMap((link) => (isBroken(page, link) ? `${page}: ${link}` : []))),
  ).toEqual([]);
});

test.each([
  ["README.md", "README.zh-CN.md"],
  ["README.zh-CN.md", "README.md"],
])("%s links to every page of the manual, and to %s", (readme, other) => {
  const linked = linksOf(readme).map((link) => link.split("#")[0]);
  expect([other, ...PAGES.filter((page) => page.startsWith("docs/"))].filter((page) => !linked.includes(page))).toEqual(
    [],
  );
});
