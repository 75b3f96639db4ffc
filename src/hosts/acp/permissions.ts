import type { PermissionOption, RequestPermissionResponse } from "@agentclientprotocol/sdk";
import type { Denial } from "../../kernel/host-report.ts";
import { SIZE } from "../../kernel/limits.ts";
import { clip } from "../../kernel/text.ts";
import { mayEdit } from "../../kernel/turn.ts";
import { type Allowance, isInContract, mayRun } from "./commands.ts";
import { mayChange, mayRead } from "./places.ts";
import { commandOf, describe, filesOf, type ToolCall } from "./tool-calls.ts";

/** A search that names no place may be one of the web. */
function isOfWeb({ kind, paths }: ToolCall): boolean {
  return kind === "fetch" || (kind === "search" && paths.length === 0);
}

/** What cannot be told to be allowed is not: an edit that names no file, or a tool of an unknown kind. */
function isAllowed(job: Allowance, call: ToolCall): boolean {
  const { kind, paths, folder } = call;
  if (job.role === "draft" || (folder !== null && !mayRead(job, folder))) return false;
  if (kind === "execute") return mayRun(job, commandOf(call), paths);
  if (isOfWeb(call)) return job.web;
  const files = filesOf(call);
  if (kind === "read" || kind === "search") return files.length > 0 && files.every((path) => mayRead(job, path));
  if (kind !== "edit" && kind !== "delete" && kind !== "move") return kind === "think";
  return mayEdit(job.role) && files.length > 0 && files.every((path) => mayChange(job, path));
}

function grantFor(job: Allowance, call: ToolCall): string | null {
  if (isOfWeb(call)) return "web";
  const command = call.kind === "execute" ? commandOf(call) : "";
  // A command named `web` would be taken for the web.
  const fits = command !== "" && command !== "web" && command.length <= SIZE.command && !command.includes("\0");
  return fits && !isInContract(job, command) ? command : null;
}

export function denialOf(job: Allowance, call: ToolCall): Denial | undefined {
  return isAllowed(job, call)
    ? undefined
    : { what: clip(describe(call), SIZE.command + 10), grant: grantFor(job, call) };
}

/** Answers for this once. An agent keeps "always" in the owner's settings, where it would outlast the contract. */
export function answerPermission(
  job: Allowance,
  call: ToolCall,
  options: readonly PermissionOption[],
): { response: RequestPermissionResponse; denial: Denial | undefined } {
  const denial = denialOf(job, call);
  const allow = denial ? undefined : options.find(({ kind }) => kind === "allow_once");
  const option = allow ?? options.find(({ kind }) => kind === "reject_once");
  return {
    response: { outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" } },
    denial: allow
      ? undefined
      : (denial ?? { what: `${clip(describe(call), SIZE.title)} (no allow_once option)`, grant: null }),
  };
}
