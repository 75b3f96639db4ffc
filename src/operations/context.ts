import type { Consumer } from "../kernel/attention.ts";
import type { Translator } from "../kernel/language.ts";
import type { Caller } from "../kernel/slice.ts";
import type { Env } from "../providers/environment.ts";
import type { Key } from "../store/keys.ts";
import type { Store } from "../store/store.ts";
import type { Card } from "../views/gate-json.ts";
import type { Progress } from "../views/progress.ts";
import type { Seen } from "./seen.ts";
import type { TrailingViews } from "./trailing-views.ts";

/** One call of one operation. */
export interface Context {
  store: Store;
  caller: Caller;
  /** The data folder. */
  home: string;
  env: Env;
  cwd: string;
  /** From `--goal`. */
  goal: string | null;
  /** The runner's turn that the caller is inside of. */
  turn: string | null;
  key: Key | undefined;
  /** What the caller was shown. If that has changed since, the call is refused. */
  seen?: Seen | undefined;
  /** Set where the caller outlives the call, as a program does that uses the library. */
  trailing?: TrailingViews | undefined;
  /** Who reads the answer. An AI consumer is never prompted. */
  consumer: Consumer;
  t: Translator;
  signal: AbortSignal | undefined;
  report: (progress: Progress) => void;
  /** Writes to stdout as it is, for output too long to hold. Absent where the answer is one object. */
  print?: ((text: string) => void) | undefined;
  /** Gives the answer at once, for a command that goes on serving. */
  announce?: ((output: object) => void) | undefined;
  /** Asks the person yes or no. A question of several lines is shown whole, and defaults to no. Absent when nobody can be asked. */
  confirm: ((question: string) => Promise<boolean>) | undefined;
  /** Shows the person a card, and takes a line. Nothing comes back when they leave it. Absent with `confirm`. */
  choose: ((card: Card) => Promise<string | undefined>) | undefined;
}

/** What a `storeless` operation is given. */
export type BareContext = Omit<Context, "store">;
