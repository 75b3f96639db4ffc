import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../kernel/duration.ts";
import { StoreAway } from "../store/faults.ts";
import type { Store } from "../store/store.ts";
import type { BareContext } from "./context.ts";

/** Opens the store once its server answers. It says why it waits, since a wrong port looks the same. */
export async function awaitStore({ report, signal }: BareContext, open: () => Promise<Store>): Promise<Store> {
  for (let tries = 0; ; tries++) {
    try {
      return await open();
    } catch (error) {
      if (!(error instanceof StoreAway)) throw error;
      if (tries === 0) report({ type: "warning", text: `Trying again. ${error.message}` });
      await sleep(SECOND, null, { signal }).catch(() => Promise.reject(error));
    }
  }
}
