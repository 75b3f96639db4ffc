import { refusal } from "../../kernel/errors.ts";
import { spendingReserve } from "../../providers/full-disk.ts";
import { openStore } from "../../store/open-store.ts";
import type { BareContext, Context } from "../context.ts";

/** Opens the store for a `storeless` operation. */
export async function withOwnStore<T>(bare: BareContext, work: (context: Context) => Promise<T>): Promise<T> {
  const store = await openStore(bare.home, bare.env.PAWL_DATABASE_URL, bare.cwd);
  return work({ ...bare, store }).finally(() => store.close());
}

/** The same, even on a full disk, for work that takes no room there. */
export function withStoreAndReserve<T>(bare: BareContext, work: (context: Context) => Promise<T>): Promise<T> {
  return spendingReserve(bare.home, () => withOwnStore(bare, work));
}

/** `state` says what a stop at this point leaves. */
export function stopIfAsked({ signal }: BareContext, state: string): void {
  if (signal?.aborted) throw refusal("interrupted", `Stopped. ${state}`, "Run it again.");
}
