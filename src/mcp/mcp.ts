import { SECOND } from "../kernel/duration.ts";
import type { BareContext } from "../operations/context.ts";
import { duration, optional } from "../operations/fields.ts";
import { defineOperation, type Parsed } from "../operations/operation.ts";

/** Many clients give up on a call after a minute. */
const WAIT_MS = 45 * SECOND;

const fields = {
  wait: optional(duration("How long a call waits for slow checks before it says to call again (default 45s)")),
};

export const mcp = defineOperation({
  summary: "Serve an agent's tools over MCP, on stdin and stdout. pawl install sets this up",
  who: "anyone",
  writes: false,
  storeless: true,
  stoppable: true,
  ownsOutput: true,
  fields,
  async run(context: BareContext, { wait }: Parsed<typeof fields>): Promise<object> {
    await (await import("./server.ts")).serve(context, wait ?? WAIT_MS);
    return {};
  },
  text: (): string => "",
});
