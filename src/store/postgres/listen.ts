import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../../kernel/duration.ts";
import type { ClientClass } from "./connections.ts";

const CHANNEL = "pawl";

export const NOTIFY = `notify ${CHANNEL}`;

/** Keeps one connection listening, through restarts. What was written while it had none is made up for by one wake. */
export function listen(Client: ClientClass, wake: () => void): () => Promise<void> {
  const stop = new AbortController();
  let client: InstanceType<ClientClass> | undefined;
  const listening = (async (): Promise<void> => {
    while (!stop.signal.aborted) {
      const own = new Client().on("notification", wake);
      const ended = new Promise((resolve) => own.once("end", resolve));
      client = own;
      const heard = own.connect().then(() => own.query(`listen ${CHANNEL}`));
      await Promise.race([ended, heard.then(wake).then(() => ended)]).catch(() => undefined);
      own.connection.stream.destroy();
      await sleep(SECOND, null, { signal: stop.signal }).catch(() => undefined);
    }
  })();
  return (): Promise<void> => {
    stop.abort();
    client?.connection.stream.destroy();
    return listening;
  };
}
