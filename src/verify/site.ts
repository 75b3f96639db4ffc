import type { Goal } from "../kernel/goal.ts";
import type { Caller } from "../kernel/slice.ts";
import type { Env } from "../providers/environment.ts";
import type { Repository } from "../providers/git/repository.ts";
import type { Store } from "../store/store.ts";
import type { Progress } from "../views/progress.ts";

/** All that verification needs from its surroundings. */
export interface Site {
  /** The goal as it was read just before. */
  goal: Goal;
  repo: Repository;
  store: Store;
  caller: Caller;
  home: string;
  env: Env;
  /** The owner's `check_wrapper`, as words to put before each check and setup. */
  wrapper: readonly string[];
  /** While this is set, the refs of kept commits wait in it and are not pushed. */
  unpushed?: string[] | undefined;
  signal: AbortSignal | undefined;
  report: (progress: Progress) => void;
}
