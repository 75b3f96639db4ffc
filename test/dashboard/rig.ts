import http from "node:http";
import { expect } from "vitest";
import { eventually } from "../support/sandbox.ts";

/** Starts the dashboard of a sandbox on a free port. */
export async function serving(box, flags = ["--port", "0", "--no-open"], env = {}) {
  const process = box.start(["dashboard", "--json", ...flags], { env });
  await eventually("the dashboard's address", () => process.output.stdout.includes("\n"));
  const { url, read_only_url } = JSON.parse(process.output.stdout);
  const [token, readToken] = [url, read_only_url].map((link) => link.split("#token=")[1]);
  const { port, origin } = new URL(url);

  /** A request as it is given. A header that is undefined is left out. */
  const send = (path, { method = "GET", headers = {}, body = undefined } = {}) =>
    new Promise((resolve, reject) => {
      const all = Object.entries({ authorization: `Bearer ${token}`, ...headers }).filter(([, value]) => value);
      const options = { host: "127.0.0.1", port, path, method, headers: Object.fromEntries(all), agent: false };
      const request = http.request(options, async (response) => {
        const text = Buffer.concat(await response.toArray()).toString();
        const json = response.headers["content-type"]?.includes("json") && text ? JSON.parse(text) : {};
        resolve({ ...json, status: response.statusCode, headers: response.headers, text });
      });
      request.on("error", reject).end(body);
    });
  const get = async (path) => {
    const { status, text } = await send(`/api/${path}`);
    expect(status, text).toBe(200);
    return JSON.parse(text);
  };
  const act = (action, input, headers = {}) =>
    send(`/api/actions/${action}`, { method: "POST", body: JSON.stringify(input), headers });

  /** The names of the events so far, and a way to wait for one more. */
  const events = async () => {
    const heard: string[] = [];
    const headers = { authorization: `Bearer ${readToken}` };
    const request = http.get({ host: "127.0.0.1", port, path: "/api/events", headers }, (response) => {
      response.on("error", () => undefined);
      response.on("data", (chunk) =>
        heard.push(...Array.from(String(chunk).matchAll(/^event: (\w+)/gm), ([, name]) => name)),
      );
    });
    request.on("error", () => undefined);
    await eventually("the first news", () => heard.length > 0);
    const tellsOf = async (cause, name = "change") => {
      const from = heard.length;
      await cause();
      const caused = heard.length;
      // The stream also says `change` by itself, but only after several pings.
      await eventually(name, () => heard.slice(from).includes(name) || heard.length > caused + 1);
      expect(heard.slice(from)).toContain(name);
    };
    return { heard, tellsOf };
  };
  const stop = () => {
    process.child.kill("SIGINT");
    return process.ended;
  };
  return { process, url, read_only_url, origin, port, token, readToken, send, get, act, events, stop };
}

/** Shell that waits until the test writes `../NAME`. */
export const until = (name) => `while [ ! -e "$ROOT/${name}" ]; do sleep 0.05; done`;
