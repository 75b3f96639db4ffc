import { messageOf, PawlError } from "../kernel/errors.ts";
import { lines, OUTPUT_LINES, quotation } from "../views/layout.ts";
import { line } from "../views/plain.ts";
import type { Tool } from "./tool.ts";

/** The tool that stands for each command that a hint may name. */
const TOOL_OF: Record<string, string> = {
  "quota should-run": "status",
  "quota status": "status",
  "todo list": "status",
  "goal list": "status",
  status: "status",
  "todo claim": "claim",
  "refresh-state": "claim",
  "todo update": "update",
  "todo complete": "complete",
  "todo add": "add",
  "goal add": "add",
  ask: "ask",
  inbox: "inbox",
};

const ARGUMENTS = String.raw`(?: (?:--[a-z-]+(?: (?!-)(?:'[^']*'|[^\s,;)）。]*[^\s,;.)）。]))?|[A-Z]{2,}|todo_\w+))*`;
const COMMAND = new RegExp(`pawl (${Object.keys(TOOL_OF).join("|")})\\b(?! answer)${ARGUMENTS}`, "g");

/** Errors speak of commands and flags. An agent here has tools and inputs, and must be able to mend its call. */
export function errorText(error: unknown, name: string, tool: Tool): string {
  if (!(error instanceof PawlError)) return `unexpected: ${line(messageOf(error), 1_000)}\npawl doctor may say more.`;
  const inputs = (text: string): string =>
    text.replace(/"[^"]*"|pawl [^,;)]*|--([a-z][a-z-]*)/g, (whole, flag = "") => {
      const input = flag.replaceAll("-", "_");
      return Object.hasOwn(tool.fields, input) ? `\`${input}\`` : whole;
    });
  const hint = error.hint
    .replace(/pawl ([a-z -]+) --help/, (whole, verb: string) =>
      (TOOL_OF[verb] ?? verb) === name ? `the inputs ${Object.keys(tool.fields).join(", ")}` : whole,
    )
    .replace(COMMAND, (_, verb: string) => `the ${TOOL_OF[verb]} tool`);
  const { output, state } = error.fields;
  return lines(
    `${error.code}: ${inputs(line(error.message, 2_000))}`,
    typeof output === "string" && quotation(output.slice(-4_000), "", OUTPUT_LINES),
    state === "throttled" ? "If the person wants it raised, call inbox with a request." : inputs(line(hint, 1_000)),
  );
}
