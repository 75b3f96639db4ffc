import type { PermissionOption, RequestPermissionResponse } from "@agentclientprotocol/sdk";
import type { Denial } from "../../kernel/host-report.ts";
import { SIZE } from "../../kernel/limits.ts";
import { clip } from "../../kernel/text.ts";
import { mayEdit } from "../../kernel/turn.ts";
import { type Allowance, isInContract, mayRun } from "./commands.ts";
import { mayChange, mayRead } from "./places.ts";
import { commandOf, describe, type ToolCall } from "./tool-calls.ts";

/** What cannot be told to be allowed is not: an edit that names no file, or a tool of an unknown kind. */
function isAllowed(job: Allowance, call: ToolCall): boolean {
  const { kind, paths } = call;
  if (job.role === "draft") return false;
  if (kind === "execute") return mayRun(job, commandOf(call), paths);
  if (kind === "fetch") return job.web;
  // A search that names no place may be one of the web.
  if (kind === "search" && paths.length === 0) return job.web;
  if (kind === "read" || kind === "search") return paths.length > 0 && paths.every((path) => mayRead(job, path));
  if (kind !== "edit" && kind !== "delete" && kind !== "move") return kind === "think";
  return mayEdit(job.role) && paths.length > 0 && paths.every((path) => mayChange(job, path));
}

function grantFor(job: Allowance, call: ToolCall): string | null {
  if (call.kind === "fetch" || (call.kind === "search" && call.paths.length === 0)) return "web";
  const command = call.kind === "execute" ? commandOf(call) : "";
  // A command named `web` would be taken for the web.
  const fits = command !== "" && command !== "web" && command.length <= SIZE.command && !command.includes("\0");
  return fits && !isInContract(job, command) ? command : null;
}

/** Answers for this once. An agent keeps "always" in the owner's settings, where it would outlast the contract. */
export function answerPermission(
  job: Allowance,
  call: ToolCall,
  options: readonly PermissionOption[],
): { response: RequestPermissionResponse; denial: Denial | undefined } {
  const isAgreed = isAllowed(job, call);
  const allow = isAgreed ? options.find(({ kind }) => kind === "allow_once") : undefined;
  const option = allow ?? options.find(({ kind }) => kind === "reject_once");
  const denial = { what: clip(describe(call), SIZE.command + 10), grant: isAgreed ? null : grantFor(job, call) };
  return {
    response: { outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" } },
    denial: allow ? undefined : denial,
  };
}
