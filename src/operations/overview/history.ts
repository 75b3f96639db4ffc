import { iso } from "../../kernel/duration.ts";
import type { Question } from "../../kernel/gate.ts";
import type { Caller, GoalEvent } from "../../kernel/slice.ts";
import { columns, lines, moreRows } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";
import { type TurnJson, turnJson } from "../../views/turn-json.ts";
import { turnRows } from "../../views/turn-text.ts";
import type { Context } from "../context.ts";
import { toggle } from "../fields.ts";
import { findGoal } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { pageSize, paging } from "../paging.ts";

const fields = { events: toggle("Also list the event log: every change, and who made it"), ...paging };

interface EventJson {
  seq: number;
  at: string;
  event: string;
  by: Pick<Caller, "role" | "agent" | "surface">;
  /** The row that it is about, if any. */
  subject: string | null;
  /** For `questions.gathered`, those that a turn asked past its limit. */
  questions?: Question[];
}

export interface History {
  turns: TurnJson[];
  total: number;
  events?: EventJson[];
}

function eventJson({ seq, at, type, by: { role, agent, surface }, data }: GoalEvent): EventJson {
  const subject = data[type.split(".")[0] ?? ""];
  return {
    seq,
    at: iso(at),
    event: type,
    by: { role, agent, surface },
    subject: typeof subject === "string" ? subject : null,
    ...(type === "questions.gathered" ? { questions: data.questions as Question[] } : {}),
  };
}

export const history = defineOperation({
  summary: "List a goal's turns, newest first",
  who: "anyone",
  writes: false,
  fields,
  async run(context: Context, input: Parsed<typeof fields>): Promise<History> {
    const goal = await findGoal(context);
    return context.store.read(async (reader) => ({
      turns: (await reader.turns({ goal: goal.id }, pageSize(input))).map(turnJson),
      total: goal.seq.turn,
      ...(input.events ? { events: (await reader.events(goal.id, pageSize(input))).map(eventJson) } : {}),
    }));
  },
  text({ turns, total, events }: History): string {
    const row = ({ at, event, by, subject }: EventJson): string[] => [
      at,
      event,
      `${line(by.agent ?? by.role)} (${by.surface})`,
      subject ?? "",
    ];
    if (events) return lines(columns(events.map(row)), moreRows(events.length, events[0]?.seq ?? 0));
    return lines(turnRows(turns), moreRows(turns.length, total)) || "No turns yet.";
  },
});
