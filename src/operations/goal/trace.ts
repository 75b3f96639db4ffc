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

export interface Trace {
  events: TraceEvent[];
  /** Times that a model was asked for a revision and gave none. */
  failures: TraceEvent[];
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
  async run(context: Context, input: { id?: string | undefined }): Promise<Trace> {
    const { id } = await findGoal(context, input.id);
    const all = (await context.store.read((reader) => reader.contractEvents(id))).map(
      ({ revision, event }): TraceEvent => {
        const { status = "ready", errors = [], host = null, responseId = null, usage = NO_USAGE }: Data = event.data;
        return {
          event: event.type,
          at: iso(event.at),
          revision,
          status: event.type === "draft.failed" ? "needs_clarification" : status,
          errors: event.type === "draft.failed" ? [{ code: "bad_draft", message: String(event.data.reason) }] : errors,
          host,
          response_id: responseId,
          usage: usageJson(usage),
        };
      },
    );
    const isFailure = ({ event }: TraceEvent): boolean => event === "draft.failed";
    return { events: all.filter((each) => !isFailure(each)), failures: all.filter(isFailure) };
  },
  text: ({ events, failures }: Trace): string =>
    lines(columns([...events, ...failures].sort((a, b) => a.at.localeCompare(b.at)).map(rowOf))) ||
    "The contract has had no draft and no revision.",
});
