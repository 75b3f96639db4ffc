import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { networkInterfaces } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { SECOND } from "../kernel/duration.ts";
import { codeOf, messageOf, refusal } from "../kernel/errors.ts";
import type { Context } from "../operations/context.ts";
import { findGoal } from "../operations/find.ts";
import { goalsPage } from "../operations/pages/goals.ts";
import { openInBrowser } from "../providers/browser.ts";
import { isLoopback, Tokens } from "./access.ts";
import { appOf } from "./app.ts";
import { Calls } from "./calls.ts";
import { Changes } from "./changes.ts";
import type { Served, Serving } from "./dashboard.ts";

/** "PAWL" on a telephone's keys. A fixed port keeps links working from one start to the next. */
const USUAL_PORT = 7295;

async function listen(
  { report, t }: Context,
  server: Server,
  address: string,
  port: number | undefined,
): Promise<void> {
  try {
    await once(server.listen(port ?? USUAL_PORT, address), "listening");
  } catch (error) {
    if (codeOf(error) !== "EADDRINUSE") {
      const hint = "Choose another --port, or an address of this machine for --listen.";
      throw refusal("cannot_listen", `The dashboard cannot be served there: ${messageOf(error)}`, hint);
    }
    if (port !== undefined) {
      const hint = "Stop what is using it, or let Pawl choose with --port 0.";
      throw refusal("port_in_use", `The port ${port} is in use.`, hint);
    }
    report({ type: "warning", text: t`The port ${USUAL_PORT} is in use, so the dashboard takes another.` });
    await once(server.listen(0, address), "listening");
  }
}

/** For a server on every address, the owner's link is on loopback, and the second screen's on the network. */
function originsOf({ address, port }: AddressInfo): [own: string, shared: string] {
  const origin = (host: string): string => `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  if (address !== "0.0.0.0" && address !== "::") return [origin(address), origin(address)];
  const outward = Object.values(networkInterfaces())
    .flat()
    .find((each) => each?.family === "IPv4" && !each.internal);
  return [origin("127.0.0.1"), origin(outward?.address ?? "127.0.0.1")];
}

/** Serves until a signal, and then lets the actions that are under way end. */
export async function serve(context: Context, input: Serving): Promise<Served> {
  const { listen: address = "127.0.0.1", allow_host = [] } = input;
  const { report, signal, t } = context;
  const text = t`The browser's ticket was used twice. If its page did not open, another program has your token: stop the dashboard.`;
  const tokens = new Tokens(() => report({ type: "warning", text }));
  const [calls, changes] = [new Calls(context), new Changes(context)];
  const hosts = { names: allow_host.map((name) => name.toLowerCase()), takesAddresses: !isLoopback(address) };
  const page = context.goal === null ? "/" : `/goals/${encodeURIComponent((await findGoal(context)).id)}`;
  const app = appOf({ tokens, calls, changes, hosts });
  // A model's client may run in this process, and needs the globals as they are.
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  const answering = new Set<Promise<unknown>>();
  server.on("request", ({ method }, response) => {
    if (method !== "POST") return;
    const sent: Promise<unknown> = new Promise((done) => response.on("close", done)).then(() => answering.delete(sent));
    answering.add(sent);
  });
  try {
    await listen(context, server, address, input.port);
    const [own, shared] = originsOf(server.address() as AddressInfo).map((origin) => origin + page);
    const served = { url: `${own}#token=${tokens.owner}`, read_only_url: `${shared}#token=${tokens.reader}` };
    context.announce?.({ ok: true, ...served });
    if (hosts.takesAddresses)
      report({ type: "warning", text: t`Other machines can reach it, and nothing that it sends is encrypted.` });
    if (!input.no_open && !openInBrowser(`${own}#ticket=${tokens.newTicket()}`, context.env))
      report({ type: "warning", text: t`No browser was found. Open the link yourself.` });
    // While a browser starts, the store is read into memory and the code that home needs is compiled.
    calls.call(undefined, ["dashboard", goalsPage], {}).catch(() => undefined);
    if (!signal?.aborted) await new Promise((stop) => signal?.addEventListener("abort", stop));
    return served;
  } finally {
    server.close();
    await changes.close();
    await calls.close();
    await Promise.race([Promise.all(answering), sleep(SECOND, null, { ref: false })]);
    server.closeAllConnections();
  }
}
