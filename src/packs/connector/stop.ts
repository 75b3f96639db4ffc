import { connector } from "../../capabilities/connector/connector.ts";
import { booksOf } from "../../capabilities/connector/ledger.ts";
import { standingOf } from "../../capabilities/connector/stops.ts";
import type { TrialView } from "../../capabilities/connector/trial.ts";
import type { Proposals } from "../../kernel/capability/capability.ts";
import { SIZE } from "../../kernel/limits.ts";
import { cancelGoal } from "../../kernel/transitions/goals.ts";
import { consult } from "../../operations/capability/consult.ts";
import { goalWith } from "../../operations/capability/show.ts";
import type { Context } from "../../operations/context.ts";
import { defineOperation } from "../../operations/operation.ts";
import { write } from "../../operations/write.ts";
import { lines } from "../../views/layout.ts";
import { panelsText } from "../../views/panels-text.ts";
import { type ConnectorJson, connectorJson } from "./show.ts";

export const connectorStop = defineOperation({
  summary: "Stop a connector and cancel its goal. Its ledger stays",
  who: "owner",
  writes: true,
  fields: {},
  async run(context: Context): Promise<ConnectorJson> {
    const { id } = await goalWith(context, connector.name);
    await write(context, id, cancelGoal);
    // No run steps a goal that is cancelled, so the calls that this has cut short are entered here.
    const propose = (view: TrialView): Proposals => {
      const { trial, rows } = booksOf(view);
      return { data: { ...trial, stop: standingOf(trial, view) }, entries: rows };
    };
    await consult(context, id, { propose, takes: "all" });
    return connectorJson({ ...context, goal: id }, SIZE.page);
  },
  text: ({ goal, panels }: ConnectorJson): string => lines(panelsText(panels.slice(0, 1)), "", `${goal} is cancelled.`),
});
