import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { env, PAWL } from "./stage.ts";

/** The Node processes that a demo started. None is run synchronously, since tsx kills a script that is deaf to a signal. */
export class Crew {
  stopped = false;
  readonly #live = new Set<ChildProcess>();

  spawn(args: string[], options: SpawnOptions): ChildProcess {
    if (this.stopped) throw new Error("The demo was stopped.");
    const child = spawn(process.execPath, args, options);
    this.#live.add(child);
    return child.on("exit", () => this.#live.delete(child));
  }

  /** Gives its stdout. Exit code 3 only says that a run needs the owner. */
  async node(cwd: string, ...args: string[]): Promise<string> {
    const child = this.spawn(args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
    const output = Promise.all([child.stdout, child.stderr].map((stream) => (stream ? text(stream) : "")));
    const [status] = await once(child, "exit");
    const [stdout = "", stderr] = await output;
    if (status !== 0 && status !== 3) throw new Error(`${args.join(" ")} exited ${status}.\n${stdout}${stderr}`);
    return stdout;
  }

  pawl(cwd: string, ...args: string[]): Promise<string> {
    return this.node(cwd, PAWL, ...args);
  }

  async stop(): Promise<void> {
    if (!this.stopped) for (const child of this.#live) child.kill();
    this.stopped = true;
    await Promise.all([...this.#live].map((child) => once(child, "exit")));
  }
}
