import { SIZE } from "../../kernel/limits.ts";
import type { TodoEdit } from "../../kernel/transitions/todos.ts";
import { choice, command, given, glob, id, listOrNone, number, optional, repeated, text } from "../fields.ts";
import type { Parsed } from "../operation.ts";

export const todoFields = {
  check: optional(command("The command that proves it done. An agent's needs the owner's approval")),
  after: repeated(id("TODO", "A todo that must be done first")),
  path: repeated(glob("Files that it will change. Two live turns never share one")),
  priority: optional(number("0-4", "0 goes first (default 2)", { min: 0, max: 4, whole: true })),
  for: optional(choice("Who does it (default agent)", ["agent", "owner"])),
  expect: optional(text("TEXT", "What it should produce; this reaches its brief", SIZE.note)),
};

export function todoChanges(input: Parsed<typeof todoFields>): TodoEdit {
  return given({
    check: input.check === "none" ? null : input.check,
    after: listOrNone(input.after),
    paths: listOrNone(input.path),
    priority: input.priority,
    for: input.for,
    expectedOutput: input.expect,
  });
}
