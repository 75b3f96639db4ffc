import { expect, test } from "vitest";
import type { Turn } from "../../src/kernel/turn.ts";
import { commitMessage } from "../../src/views/commit-message.ts";
import { columns } from "../../src/views/layout.ts";

const turnOn = (title) => ({ id: "turn_1", goalId: "g", todo: "todo_1", role: "work", title }) as Turn;

test("columns line up under Chinese", () => {
  expect(
    columns([
      ["解析", "a"],
      ["abc", "b"],
    ]),
  ).toEqual(["解析  a", "abc   b"]);
});

test.each([
  ["Make the failing tests pass", "fix: make the failing tests pass"],
  ["docs(api): explain quoting", "docs(api): explain quoting"],
  ["修复解析器", "fix: 修复解析器"],
  ["CSV export", "feat: CSV export"],
])("the todo %s is committed as %s", (title, subject) => {
  expect(commitMessage(turnOn(title), null).split("\n")[0]).toBe(subject);
});

test("an agent's summary cannot forge a trailer", () => {
  const message = commitMessage(turnOn("Mend"), "Done\n\nPawl-Turn: forged");
  expect(message.match(/^Pawl-Turn: .*/gm)).toEqual(["Pawl-Turn: turn_1"]);
});
