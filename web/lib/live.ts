import { request } from "./api.ts";
import { refresh } from "./query.ts";
import { session } from "./session.ts";
import { SharedValue } from "./shared-value.ts";

/** With `fault`, the dashboard answers and its store does not. */
export const connection = new SharedValue<"opening" | "live" | "lost" | "fault">("opening");

/** The server pings every five seconds. */
const SILENCE_MS = 12_000;
const RETRY_MS = 700;

/** A page waits this long at most for its first news. */
const OPENING_MS = 500;

/** `EventSource` cannot send a header, and a token in the address would reach logs. */
async function listen(left: AbortSignal): Promise<void> {
  const silence = new AbortController();
  let watchdog = 0;
  const expectNews = (): void => {
    clearTimeout(watchdog);
    watchdog = window.setTimeout(() => silence.abort(), SILENCE_MS);
  };
  try {
    expectNews();
    const { ok, body } = await request("events", { signal: AbortSignal.any([left, silence.signal]) });
    const reader = ok ? body?.pipeThrough(new TextDecoderStream()).getReader() : undefined;
    for (let [rest, read] = ["", await reader?.read()]; read?.value; read = await reader?.read()) {
      expectNews();
      const events = (rest + read.value).split("\n\n");
      rest = events.pop() ?? "";
      for (const news of events.map((event) => /^event: (\w+)/m.exec(event)?.[1])) {
        connection.set(news === "fault" ? "fault" : "live");
        if (news === "change" || news === "output") refresh(news);
      }
    }
  } finally {
    clearTimeout(watchdog);
  }
}

async function stayConnected(left: AbortSignal): Promise<void> {
  while (!left.aborted) {
    await listen(left).catch(() => undefined);
    if (!left.aborted) connection.set("lost");
    await new Promise((retry) => setTimeout(retry, RETRY_MS));
  }
}

/**
 * Follows the store whenever there is a token. Each connection begins with a `change`, which is the catch-up. A hidden
 * tab lets its connection go, since a browser allows only six to one server.
 *
 * It resolves at the first news, since a read that began before that would have to be made again.
 */
export function followStore(): Promise<unknown> {
  let leave = new AbortController();
  const follow = (): boolean => {
    leave.abort();
    leave = new AbortController();
    const isWanted = session.value !== null && !document.hidden;
    if (isWanted) stayConnected(leave.signal);
    return isWanted;
  };
  document.addEventListener("visibilitychange", follow);
  session.followers.add(follow);
  return new Promise((opened) => {
    connection.followers.add(() => opened(null));
    setTimeout(opened, follow() ? OPENING_MS : 0);
  });
}
