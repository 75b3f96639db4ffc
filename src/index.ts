import type { Fields, Given, Operation } from "./operations/operation.ts";
import { Session } from "./operations/session.ts";
import { type Entry, OPERATIONS } from "./table.ts";
import type { Progress } from "./views/progress.ts";

export { PawlError } from "./kernel/errors.ts";
export type { Progress };

export interface PawlOptions {
  /** A folder of the project. By default the current one. */
  cwd?: string;
  /** Read for `PAWL_HOME`, `PAWL_DATABASE_URL` and `PAWL_AGENT`, and passed on to hosts and checks. */
  env?: Record<string, string | undefined>;
}

/** What every operation takes beside its own input, as the command line takes `--goal` and the other global flags. */
export interface CommonInput {
  goal?: string;
  agent?: string;
  key?: string;
  consumer?: "human" | "ai";
}

export interface CallOptions {
  /** Stops a run or a verification, as Ctrl-C does. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

type Method<Loaded> =
  Loaded extends Operation<infer Shape extends Fields, infer Output>
    ? (
        ...call: Call<keyof Shape extends never ? CommonInput : Given<Shape> & CommonInput>
      ) => Promise<Output & { ok: true }>
    : never;

type Call<Input> = object extends Input
  ? [input?: Input, options?: CallOptions]
  : [input: Input, options?: CallOptions];

/** One method for each command. It takes the flags by their names in snake case, and returns what `--json` prints. */
export type Pawl = {
  [Name in keyof typeof OPERATIONS]: Method<Awaited<ReturnType<(typeof OPERATIONS)[Name]["load"]>>>;
} & { close(): Promise<void> };

/** Opens the store. A method that is refused, or given bad input, rejects with a `PawlError`. */
export async function openPawl({ cwd = process.cwd(), env = process.env }: PawlOptions = {}): Promise<Pawl> {
  const session = new Session("library", cwd, env);
  await session.open();
  const methods = (Object.entries(OPERATIONS) as [string, Entry][]).map(([name, { verb, load }]) => {
    let loaded: ReturnType<Entry["load"]> | undefined;
    const method = async (
      input: Record<string, unknown> = {},
      { signal, onProgress }: CallOptions = {},
    ): Promise<object> => {
      loaded ??= load();
      return session.call(verb, await loaded, input, { signal, report: onProgress });
    };
    return [name, method];
  });
  return { ...Object.fromEntries(methods), close: () => session.close() };
}
