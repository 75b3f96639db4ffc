import type { Call, Reply } from "../../kernel/capability/call.ts";
import { SIZE } from "../../kernel/limits.ts";
import { clipBytes } from "../../kernel/text.ts";
import { shell } from "../../providers/process/run-process.ts";
import type { Provider, Surroundings } from "../capability.ts";

/** A command of the owner's, run by the shell in the project. Anyone else's text belongs in `input` or `env`. */
export interface CommandCall extends Call {
  via: "command";
  command: string;
  input?: string;
  env?: Record<string, string>;
}

/** `EX_TEMPFAIL`: nothing was done, and a later try may work. */
const TRY_LATER = 75;

function statusOf(exitCode: number | null, { writes, signal }: Surroundings): Reply["status"] {
  if (exitCode === 0) return "ok";
  if (exitCode === TRY_LATER || (signal.aborted && !writes)) return "away";
  // A script may send first and only then fail to find a program, so for a write even this settles nothing.
  return (exitCode === 126 || exitCode === 127) && !writes ? "failed" : "unknown";
}

export const command: Provider<CommandCall> = {
  describe: ({ command, input, env = {} }: CommandCall): string =>
    [
      `$ ${command}`,
      ...Object.entries(env).map(([name, value]) => `${name}=${JSON.stringify(value)}`),
      ...(input === undefined ? [] : ["", input]),
    ].join("\n"),
  async call({ command, input, env }: CommandCall, surroundings: Surroundings): Promise<Reply> {
    const { key, last, run } = surroundings;
    const PAWL_REPLY = clipBytes(last?.output ?? "", SIZE.checkOutputBytes).replaceAll("\0", "");
    const { exitCode, stdout, stderr } = await run(shell(command), {
      input,
      env: { ...env, PAWL_KEY: key, PAWL_REPLY },
    });
    const status = statusOf(exitCode, surroundings);
    return { status, output: status === "ok" ? stdout : `${stdout}${stderr}`, value: { exitCode } };
  },
};
