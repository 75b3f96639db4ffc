import type { ContractError } from "../../kernel/contract.ts";
import { iso } from "../../kernel/duration.ts";
import { NO_USAGE, type Usage } from "../../kernel/turn.ts";
import { columns, lines } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";
import { type UsageJson, usageJson } from "../../views/turn-json.ts";
import { usageText } from "../../views/turn-text.ts";
import type { Context } from "../context.ts";
import { findGoal } from "../find.ts";
import { defineOperation } from "../operation.ts";
import { goalIdField } from "./contract-fields.ts";

export interface TraceEvent {
  event: string;
  at: string;
  revision: number | null;
  /** The contract's, which stays `ready` once it is confirmed. */
  status: "needs_clarification" | "ready";
  /** The first 100. */
  errors: ContractError[];
  /** Null where no model was asked. */
  host: string | null;
  response_id: string | null;
  usage: UsageJson;
}

type Data = Partial<Pick<TraceEvent, "status" | "errors" | "host"> & { responseId: string | null; usage: Usage }>;

function rowOf({ at, event, revision, status, errors, host, response_id, usage }: TraceEvent): string[] {
  const faults = [...new Set(errors.map(({ code, field }) => (code === "missing_field" ? field : code)))].join(", ");
  const model =
    host === null ? "" : [host, response_id && line(response_id, 60), usageText(usage)].filter(Boolean).join(", ");
  return [at, event, `revision ${revision}`, status, model, line(faults)];
}

export const goalTrace = defineOperation({
  summary: "Show how a goal's contract came to be, revision by revision",
  who: "anyone",
  writes: false,
  fields: { id: goalIdField },
  positional: ["id"],
  async run(context: Context, input: { id?: string | undefined }): Promise<{ events: TraceEvent[] }> {
    const { id } = await findGoal(context, input.id);
    const events = (await context.store.read((reader) => reader.contractEvents(id))).map(({ revision, event }) => {
      const { status = "ready", errors = [], host = null, responseId = null, usage = NO_USAGE }: Data = event.data;
      return {
        event: event.type,
        at: iso(event.at),
        revision,
        status,
        errors,
        host,
        response_id: responseId,
        usage: usageJson(usage),
      };
    });
    return { events };
  },
  text: ({ events }: { events: TraceEvent[] }): string =>
    lines(columns(events.map(rowOf))) || "The goal was given by flags, and has not been revised.",
});
