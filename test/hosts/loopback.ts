import { once } from "node:events";
import type { Server } from "node:http";
import { onTestFinished } from "vitest";

/** Listens until the test ends, and returns the address. */
export async function listenOnLoopback(server: Server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as { port: number }).port}`;
}
