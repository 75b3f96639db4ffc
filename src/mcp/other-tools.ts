import { badInput } from "../kernel/errors.ts";
import { described, optional } from "../operations/fields.ts";
import { goalAdd } from "../operations/goal/add.ts";
import { ask as askOwner } from "../operations/inbox/ask.ts";
import { inbox as readInbox } from "../operations/inbox/list.ts";
import { inboxShow } from "../operations/inbox/show.ts";
import { noteAdd } from "../operations/note/add.ts";
import { noteSearch } from "../operations/note/list.ts";
import { request } from "../operations/request/request.ts";
import { todoAdd } from "../operations/todo/add.ts";
import { decisionLines, restOfInbox } from "../views/inbox-text.ts";
import { lines } from "../views/layout.ts";
import { line } from "../views/plain.ts";
import { statusInWords } from "../views/todo-text.ts";
import type { Desk, Input, Tool } from "./tool.ts";
import { goalField } from "./turn-tools.ts";

const NOTES = 5;
const OWNERS_TODOS = 5;

/** Which of two uses a call makes of a tool. `own` lists the inputs that belong to each alone. */
function useOf<Use extends string>(input: Input, own: Record<Use, string[]>): Use {
  const uses = Object.keys(own) as Use[];
  const [use, other] = uses.filter((each) => input[each] !== undefined);
  if (use === undefined || other !== undefined)
    throw badInput("bad_usage", `Give one of --${uses[0]} and --${uses[1]}.`, "Call it again.");
  const stray = uses.flatMap((each) => (each === use ? [] : own[each])).find((name) => input[name] !== undefined);
  if (stray !== undefined) throw badInput("bad_usage", `--${stray} does not go with --${use}.`, "Call it again.");
  return use;
}

async function showGate(desk: Desk, id: unknown): Promise<string> {
  const { card, gate } = await desk.call("inbox show", inboxShow, { gate: id });
  return card ? desk.show([card]) : lines(decisionLines([gate], desk.t()));
}

async function proposeGoal(desk: Desk, { goal: id, ...input }: Input): Promise<string> {
  const { goal } = await desk.call("goal add", goalAdd, { ...input, id });
  const { cards } = await desk.call("inbox", readInbox, { goal: goal.id });
  return lines(`Proposed the goal ${goal.id}. It starts once the owner confirms it.`, await desk.show(cards));
}

export const add: Tool = {
  description: "Add a todo (title), or propose a goal (objective), which the owner is asked to confirm.",
  fields: {
    title: described(optional(todoAdd.fields.title), "A todo: one slice of work"),
    objective: described(goalAdd.fields.objective, "A goal: what is to be achieved"),
    check: described(goalAdd.fields.check, "Commands that prove it done; one for a todo. The owner approves them"),
    scope: described(goalAdd.fields.scope, "Goal: globs that its turns may change"),
    after: described(todoAdd.fields.after, "Todo: ids of todos that come first"),
    path: described(todoAdd.fields.path, "Todo: globs that it will change"),
    priority: described(todoAdd.fields.priority, "Todo: 0 (first) to 4"),
    expect: described(todoAdd.fields.expect, "Todo: what it should produce"),
    goal: described(goalField, "The todo's goal, or the new goal's id"),
  },
  async run(desk: Desk, input: Input): Promise<string> {
    const use = useOf(input, { title: ["after", "path", "priority", "expect"], objective: ["scope"] });
    if (use === "objective") return proposeGoal(desk, input);
    const [check, second] = (input.check ?? []) as string[];
    if (second !== undefined) throw badInput("bad_value", "A todo has one --check.", "Join the commands with &&.");
    const { todo } = await desk.call("todo add", todoAdd, { ...input, check });
    const gate = todo.gates.length > 0 && "The owner must approve its check first: call inbox if they are here.";
    return lines(`Added ${todo.id} (${statusInWords(todo)}): ${line(todo.title)}`, gate);
  },
};

const { title, detail, option, stakes, reversible, kind, no_block } = askOwner.fields;

export const ask: Tool = {
  description: "Put a question in the owner's inbox. It holds your todo, or else the goal, until they answer.",
  fields: {
    ...{ title, detail, option, default: askOwner.fields.default, stakes },
    reversible: described(reversible, "Cheap to undo, so the default may be taken at once"),
    kind: described(kind, "Such as scope, cost or publish, which are always high stakes"),
    ...{ no_block, goal: goalField },
  },
  async run({ call, memory, t }: Desk, input: Input): Promise<string> {
    const asked = await call("ask", askOwner, { ...input, turn: memory.lease?.turn });
    const isOpen = asked.gate.status === "open";
    return lines(askOwner.text(asked, t()), isOpen && "If they are here, call inbox. If not, take other work or stop.");
  },
};

export const notes: Tool = {
  description: "Keep a lesson for later turns (add), or find lessons by their words (search).",
  fields: {
    add: optional(noteAdd.fields.text),
    path: described(noteAdd.fields.path, "Files that the lesson is about"),
    search: optional(noteSearch.fields.words),
  },
  async run({ call, t }: Desk, input: Input): Promise<string> {
    if (useOf(input, { add: ["path"], search: [] }) === "add")
      return noteAdd.text(await call("note add", noteAdd, { text: input.add, path: input.path }), t());
    const found = await call("note search", noteSearch, { words: input.search, limit: NOTES });
    const more = found.total > NOTES && `… of ${found.total}. Add a rarer word for the others.`;
    const shown = { ...found, total: found.notes.length, total_is_exact: true };
    return found.total === 0 ? "No note has any of these words." : lines(noteSearch.text(shown, t()), more);
  },
};

export const inbox: Tool = {
  description:
    "Show the person the cards that wait for them, in this app's own dialog. Use it only while they are here. You cannot answer for them.",
  fields: {
    request: described(
      optional(request.fields.command),
      "Make a card of an owner's command that they asked for: 'quota set --max-turns 200', 'goal confirm ID', " +
        "'goal edit --scope A --scope B' (the whole list), 'goal pause|resume|cancel|land', 'todo retry|cancel ID', 'steer TEXT'",
    ),
    gate: described(optional(inboxShow.fields.gate), "Show only this card"),
    goal: described(goalField, "Show only this goal's, or make the request for it"),
  },
  byHand: true,
  async run(desk: Desk, { request: command, gate, goal }: Input): Promise<string> {
    if (command !== undefined) return showGate(desk, (await desk.call("request", request, { command, goal })).gate.id);
    if (gate !== undefined) return showGate(desk, gate);
    const { cards, ...rest } = await desk.call("inbox", readInbox, { goal });
    const others = restOfInbox({ ...rest, todos: rest.todos.slice(0, OWNERS_TODOS) }, desk.t(), "pawl inbox");
    return lines(cards.length > 0 && (await desk.show(cards)), others) || "No card waits for the owner.";
  },
};
