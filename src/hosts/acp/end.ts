import type { RequestError } from "@agentclientprotocol/sdk";
import { formatDuration } from "../../kernel/duration.ts";
import type { Denial, HostEnd } from "../../kernel/host-report.ts";
import { SIZE } from "../../kernel/limits.ts";
import { clip, oneLine, quoted } from "../../kernel/text.ts";
import { CUT_OFF, REFUSED } from "../answer.ts";
import type { HostJob } from "../host.ts";
import { COST_CAPPED, crashedEnd, failed, type Launched, outage } from "../launch.ts";
import { malformed, readResult } from "../result.ts";
import type { AcpAgent } from "./agent.ts";
import type { Reply, Stage } from "./conversation.ts";
import type { AcpEvents } from "./events.ts";
import { finalAnswer, hasClaim } from "./final-answer.ts";
import { AUTH_REQUIRED } from "./session.ts";

const NOT_ACP =
  "The host does not answer in version 1 of the Agent Client Protocol. Check its command and its version.";

const NO_COST = "The agent told no cost, so the cost cap cannot hold. Lift it with: pawl goal edit --max-cost none";

const METHOD_NOT_FOUND = -32601;

interface Ending {
  job: HostJob;
  agent: AcpAgent;
  events: AcpEvents;
  launched: Launched;
  stage: Stage;
  reply: Reply | undefined;
  denied: readonly Denial[];
}

/** The protocol has a code for a missing login alone. Agents give the status of the model's service as the code, or beside it. */
function errorEnd({ code, message, data }: RequestError, { agent, events, stage }: Ending): HostEnd {
  const { status: told, statusCode, details } = Object(data);
  const status = [code, told, statusCode, events.trace.status].find((each) => Number.isInteger(each) && each >= 400);
  const said = clip(oneLine(typeof details === "string" ? `${message}: ${details}` : message), SIZE.title);
  if (status === 429) return { kind: "rate_limited", retryAt: null };
  if (status === 402) return failed("The agent's account has no credit.", said, true);
  if (status === 408 || (status >= 500 && status < 600))
    return outage(`The agent's service is failing (status ${status}).`, said);
  if (code === AUTH_REQUIRED || status === 401 || status === 403) return failed(agent.ifLoggedOut, said, true);
  if (stage === "model" || status === 404)
    return failed("The agent does not know the model, or offers no choice of one. See: pawl config", said, true);
  if (stage === "prompt") return failed(`The agent failed: ${said}`);
  return failed(code === METHOD_NOT_FOUND ? NOT_ACP : "The agent could not open a session.", said, true);
}

function stopEnd(stopReason: unknown, { job, events, denied }: Ending): HostEnd {
  if (stopReason === "end_turn") return finalAnswer(events.updates, job);
  if (stopReason === "max_tokens") return CUT_OFF;
  if (stopReason === "refusal") return REFUSED;
  if (stopReason === "max_turn_requests") return failed("The agent reached its own limit of requests in a turn.");
  // Some agents give up at the first denial. That is no failure of the host's, and only the owner can help.
  const denial = denied.at(-1);
  if (stopReason === "cancelled" && denial)
    return job.schema
      ? malformed("the agent stopped when it was denied a permission.")
      : readResult({ outcome: "repair", summary: `Denied: ${denial.what}` });
  return failed(`The agent stopped with the reason ${quoted(typeof stopReason === "string" ? stopReason : "")}.`);
}

/** Why Pawl gave up on the agent, which then says only that it was cancelled, or even that it has finished. */
function givenUpEnd({ isOverBudget, hasLostMessage, wire, trace }: AcpEvents): HostEnd | undefined {
  if (isOverBudget) return COST_CAPPED;
  if (hasLostMessage || wire.isFlooded)
    return failed("The agent sent a message too large to read, or too many requests.");
  if (trace.limitedUntil) return { kind: "rate_limited", retryAt: trace.limitedUntil };
  return trace.retries.isOver ? outage("The agent's service keeps failing, or cannot be reached.") : undefined;
}

function toldEnd(ending: Ending): HostEnd {
  const { agent, launched, stage, reply } = ending;
  if (reply && "stopReason" in reply) return stopEnd(reply.stopReason, ending);
  if (reply && "error" in reply) return errorEnd(reply.error, ending);
  if (reply && "silentMs" in reply && stage !== "initialize")
    return outage(
      `The agent began no answer in ${formatDuration(reply.silentMs)}. If it is only slow, raise API_TIMEOUT_MS.`,
    );
  const hasQuit = stage === "initialize" && ![null, 126, 127].includes(launched.exitCode);
  return reply || hasQuit ? failed(NOT_ACP, launched.stderr, true) : crashedEnd(launched, agent.ifMissing);
}

/** Read from codes and stop reasons, never from the agent's prose. A whole answer that came in time still counts. */
export function endOf(ending: Ending): HostEnd {
  const { job, events } = ending;
  const told = toldEnd(ending);
  const isWhole = told.kind === "answer" || (told.kind === "result" && hasClaim(events.updates.message));
  const end = isWhole && !events.hasLostMessage ? told : (givenUpEnd(events) ?? told);
  // Only a turn can show whether this agent, with this model, tells a cost.
  const isUncapped = job.budgetUsd !== null && events.usage.costUsd === null;
  return isUncapped && ["result", "answer", "malformed"].includes(end.kind) ? failed(NO_COST, "", true) : end;
}
