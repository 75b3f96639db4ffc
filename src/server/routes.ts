import type { Subject } from "../kernel/seen.ts";
import { goalConfirm } from "../operations/goal/confirm.ts";
import { goalLand } from "../operations/goal/land.ts";
import { goalPause, goalResume } from "../operations/goal/lifecycle.ts";
import { steer } from "../operations/goal/steer.ts";
import { inboxAnswer } from "../operations/inbox/answer.ts";
import { inboxSnooze } from "../operations/inbox/snooze.ts";
import { inboxUndo } from "../operations/inbox/undo.ts";
import type { Operation } from "../operations/operation.ts";
import { status } from "../operations/overview/status.ts";
import { capabilityPage } from "../operations/pages/capability.ts";
import { contractPage } from "../operations/pages/contract.ts";
import { costPage } from "../operations/pages/cost.ts";
import { gateDiffPage, goalDiffPage, turnDiffPage } from "../operations/pages/diff.ts";
import { goalPage, goalsPage } from "../operations/pages/goals.ts";
import { decisionsPage, gatePage, inboxPage } from "../operations/pages/inbox.ts";
import { findingsPage, monitorsPage, notesPage } from "../operations/pages/lists.ts";
import { searchPage } from "../operations/pages/search.ts";
import { boardPage, graphPage, todoPage } from "../operations/pages/todos.ts";
import { filePage, turnPage, turnsPage } from "../operations/pages/turns.ts";
import { quotaSet } from "../operations/quota/set.ts";
import { todoAdd } from "../operations/todo/add.ts";
import { ownTodoComplete } from "../operations/todo/complete.ts";
import { todoEdit } from "../operations/todo/edit.ts";
import { todoCancel, todoRetry } from "../operations/todo/lifecycle.ts";

/** `GET /api/PATH`. The path's parts and the query are the operation's input. */
export const READS = {
  status,
  search: searchPage,
  inbox: inboxPage,
  decisions: decisionsPage,
  goals: goalsPage,
  "goals/:goal": goalPage,
  "goals/:goal/board/:column": boardPage,
  "goals/:goal/graph": graphPage,
  "goals/:goal/turns": turnsPage,
  "goals/:goal/diff": goalDiffPage,
  "goals/:goal/cost": costPage,
  "goals/:goal/capability": capabilityPage,
  "goals/:goal/findings": findingsPage,
  "goals/:goal/notes": notesPage,
  "goals/:goal/monitors": monitorsPage,
  "goals/:goal/contract": contractPage,
  "todos/:todo": todoPage,
  "turns/:turn": turnPage,
  "turns/:turn/diff": turnDiffPage,
  "turns/:turn/files/:file": filePage,
  "gates/:gate": gatePage,
  "gates/:gate/diff": gateDiffPage,
};

/** The same operation with only some of its inputs. */
function only(operation: Pick<Operation, "fields">, ...names: string[]): object {
  return { ...operation, fields: Object.fromEntries(names.map((name) => [name, operation.fields[name]])) };
}

/**
 * `POST /api/actions/VERB`, with a hyphen between the verb's words. Each is the command's own operation, with what it
 * must have seen. None finishes an agent's todo: only verification does that.
 */
export const ACTIONS = {
  "inbox answer": [inboxAnswer, "gate"],
  "inbox snooze": [inboxSnooze, "gate"],
  "inbox undo": [inboxUndo, "gate"],
  "goal confirm": [goalConfirm, "contract"],
  "goal pause": [goalPause, "quota"],
  "goal resume": [goalResume, "quota"],
  "goal land": [goalLand, "work"],
  "quota set": [quotaSet, "quota"],
  steer: [only(steer, "text"), "contract"],
  "steer clear": [only(steer, "clear"), "notes"],
  "todo add": [todoAdd, "contract"],
  "todo complete": [ownTodoComplete, "todo"],
  "todo edit": [only(todoEdit, "todo", "priority"), "todo"],
  "todo retry": [todoRetry, "todo"],
  "todo cancel": [todoCancel, "todo"],
} as const satisfies Record<string, readonly [object, Subject]>;
