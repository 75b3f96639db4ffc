import { realpathSync } from "node:fs";
import { badInput, refusal } from "../kernel/errors.ts";
import type { Translator } from "../kernel/language.ts";
import type { Caller } from "../kernel/slice.ts";
import { quoted } from "../kernel/text.ts";
import { dataFolderOf, prepareDataFolder } from "../providers/data-folder.ts";
import type { Env } from "../providers/environment.ts";
import { isFolder } from "../providers/files.ts";
import { asDiskFull } from "../providers/full-disk.ts";
import { checkoutAround } from "../providers/git/checkout.ts";
import { startedAncestor } from "../providers/process/children.ts";
import { whilePresent } from "../providers/process/presence.ts";
import { openStore } from "../store/open-store.ts";
import { sharedProjects } from "../store/projects.ts";
import { digest } from "../store/rows.ts";
import type { Store } from "../store/store.ts";
import type { Card } from "../views/gate-json.ts";
import type { BareContext, Context } from "./context.ts";
import { agentFromEnv, parseInput } from "./input.ts";
import { peekTranslator, translatedError, translatorFor } from "./language.ts";
import type { Fields, Operation } from "./operation.ts";
import { isRequestable } from "./request/requestable.ts";
import { TrailingViews } from "./trailing-views.ts";
import { write } from "./write.ts";

export type CallOptions = Partial<Pick<Context, "signal" | "report" | "confirm" | "print" | "announce" | "seen">> & {
  choose?: ((card: Card, t: Translator) => Promise<string | undefined>) | undefined;
};

/** The one way from a surface to an operation: check the input, find out who calls, honour the key, run. */
export class Session {
  /** The language of the latest call. */
  t: Translator;
  private readonly surface: Caller["surface"];
  private readonly cwd: string;
  private readonly env: Env;
  private readonly trailing: TrailingViews | undefined;
  private closed: Promise<void> | undefined;
  private opened: Promise<Store> | undefined;

  constructor(surface: Caller["surface"], cwd: string, env: Env) {
    this.t = translatorFor(env);
    if (!isFolder(cwd)) {
      const error = badInput("bad_value", `${quoted(cwd, 200)} is not a folder.`, "Give a folder that exists.");
      // The command line can still read the setting, and translates it then.
      throw surface === "cli" ? error : translatedError(error, this.t);
    }
    this.surface = surface;
    this.cwd = realpathSync(cwd);
    this.env = env;
    this.trailing = surface === "library" ? new TrailingViews() : undefined;
  }

  async call<Shape extends Fields, Output extends object>(
    verb: string,
    operation: Operation<Shape, Output>,
    raw: Record<string, unknown>,
    options: CallOptions = {},
  ): Promise<Output> {
    const reached = { settings: false };
    try {
      return (await this.perform(verb, operation as unknown as Operation, raw, options, reached)) as Output;
    } catch (error) {
      if (!reached.settings) this.t = await peekTranslator(this.env);
      const full = asDiskFull(error, dataFolderOf(this.env), checkoutAround(this.cwd)?.commonDir);
      throw translatedError(full ?? error, this.t);
    }
  }

  private async perform(
    verb: string,
    operation: Operation,
    raw: Record<string, unknown>,
    options: CallOptions,
    reached: { settings: boolean },
  ): Promise<object> {
    const { goal = null, agent, key, consumer = "human", ...input } = parseInput(verb, operation, raw);
    const { caller, turn } = this.identify(agent);
    if (operation.who === "owner" && caller.role !== "owner") {
      const message = `Only the owner may run "${verb}", and this call comes from an agent.`;
      const hint = isRequestable(verb)
        ? `Put it to the owner as a card: pawl request "${verb} …"`
        : "The owner can run it in a terminal of their own. To put a question to them: pawl ask TITLE";
      throw refusal("owner_only", message, hint);
    }
    if (options.signal?.aborted) throw refusal("interrupted", "Stopped before anything changed.", "Run it again.");
    const { choose } = options;
    const bare: BareContext = {
      ...{ home: prepareDataFolder(dataFolderOf(this.env)), caller, turn, goal, env: this.env, cwd: this.cwd },
      key: undefined,
      signal: options.signal,
      report: options.report ?? ((): void => undefined),
      print: options.print,
      announce: options.announce,
      consumer,
      t: this.t,
      confirm: consumer === "ai" ? undefined : options.confirm,
      choose:
        consumer === "ai" ? undefined : choose && ((card: Card): Promise<string | undefined> => choose(card, this.t)),
    };
    if (operation.storeless) return { ok: true, ...(await operation.run(bare as Context, input)) };

    const store = operation.waitsForStore?.(input)
      ? await (await import("./await-store.ts")).awaitStore(bare, () => this.connect())
      : await this.connect();
    const [expired, shared] = await store.read(async (reader) => {
      this.t = translatorFor(this.env, (await reader.settings()).language);
      reached.settings = true;
      return [operation.leavesLeases ? [] : await reader.goalsWithExpiredLeases(), sharedProjects(reader.db)] as const;
    });
    const request = (): string => digest(verb, input, goal ?? this.place(), caller.role, caller.agent);
    const context: Context = {
      ...bare,
      store,
      t: this.t,
      trailing: this.trailing,
      key: key !== undefined && operation.writes ? { key, request: request() } : undefined,
    };
    const first = context.key && (await store.firstAnswer<object>(context.key));
    if (first) return { ok: true, ...first.answer };

    if (shared.length > 0) await (await import("./share/recognise.ts")).recogniseClone(context, shared);
    for (const id of expired) await write(context, id, () => undefined);
    const run = (): Promise<object> => operation.run({ ...context, seen: options.seen }, input);
    const running = operation.stoppable ? whilePresent(bare.home, verb, store.engine.location, run) : run();
    const output = await running.catch(async (error: unknown) => {
      // A repeat that ran beside the first call is refused by what that call has just done.
      const meanwhile = context.key && (await store.firstAnswer<object>(context.key));
      if (!meanwhile) throw error;
      return meanwhile.answer;
    });
    // Most writes have stored their answer with the change. One that took several transactions stores it here.
    return { ok: true, ...(context.key ? await store.register(caller, async () => output, context.key) : output) };
  }

  async open(): Promise<Store> {
    return this.connect().catch(async (error: unknown) => {
      throw translatedError(error, await peekTranslator(this.env));
    });
  }

  /** The store stays open from call to call, unless a restore has put another file in its place. */
  private async connect(): Promise<Store> {
    const home = (): string => prepareDataFolder(dataFolderOf(this.env));
    this.opened ??= openStore(home(), this.env.PAWL_DATABASE_URL, this.cwd);
    const { opened } = this;
    const store = await opened.catch((error: unknown) => {
      // A session may outlive an outage, and then its next call tries again.
      if (this.opened === opened) this.opened = undefined;
      throw error;
    });
    if (!store.engine.isReplaced()) return store;
    if (this.opened === opened) this.opened = store.close().then(() => openStore(home(), undefined, this.cwd));
    return this.connect();
  }

  /** Whether a call with this input, which has been checked, comes from the owner in person. */
  isOwnersOwn({ agent, consumer }: Record<string, unknown>): boolean {
    return (
      String(consumer).toLowerCase() !== "ai" && this.identify(agent as string | undefined).caller.role === "owner"
    );
  }

  async close(): Promise<void> {
    this.closed ??= this.opened?.then(
      async (store) => {
        await this.trailing?.flush();
        await store.close();
      },
      () => undefined,
    );
    await this.closed;
  }

  /** Where a call that names no goal is made. Every folder of a checkout is the same place. */
  private place(): string {
    return checkoutAround(this.cwd)?.root ?? this.cwd;
  }

  /** An agent says that it is one, has Pawl's variables, comes through MCP or a hook, or descends from a process of Pawl's. */
  private identify(named: string | undefined): Pick<Context, "caller" | "turn"> {
    const { PAWL_TURN } = this.env;
    // A host's `PAWL_AGENT` names its model, and not the person who answers its dialog.
    const agent = this.surface === "dialog" ? null : (named ?? agentFromEnv(this.env));
    const ancestor = startedAncestor(dataFolderOf(this.env));
    const isAgents = this.surface === "mcp" || this.surface === "hook";
    const role = agent !== null || PAWL_TURN || ancestor || isAgents ? "agent" : "owner";
    return { caller: { role, agent, surface: this.surface }, turn: PAWL_TURN || (ancestor?.turn ?? null) };
  }
}
