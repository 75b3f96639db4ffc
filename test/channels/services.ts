import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface Received {
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
}

/** It returns a status and a body, or writes the response itself. */
export type Service = (request: Received, response: ServerResponse) => [number, string] | undefined;

export const PATH_SECRET = "Zk3vQ9hookPath";

export async function listen(service: Service) {
  const received: Received[] = [];
  const server = createServer(async (request, response) => {
    const got = { url: new URL(request.url ?? "", url), headers: request.headers, body: await text(request) };
    received.push(got);
    const answer = request.method === "POST" ? service(got, response) : ([405, ""] as const);
    if (answer) response.writeHead(answer[0]).end(answer[1]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url: string = `http://127.0.0.1:${(server.address() as AddressInfo).port}/${PATH_SECRET}`;
  const close = () => new Promise((done) => server.close(done).closeAllConnections());
  onTestFinished(async () => void (await close()));
  return { url, received, close };
}

const isRecent = (seconds: unknown, within: number) => Math.abs(Number(seconds) - Date.now() / 1000) <= within;

export function webhook(key: Buffer): Service {
  return ({ headers, body }) => {
    const content = [headers["webhook-id"], headers["webhook-timestamp"], body].join(".");
    const isSigned =
      headers["webhook-signature"] === `v1,${createHmac("sha256", key).update(content).digest("base64")}`;
    return isSigned && isRecent(headers["webhook-timestamp"], 300) ? [204, ""] : [401, "bad signature"];
  };
}

export function ntfy(authorization?: string): Service {
  return ({ url, headers, body }) => {
    if (headers.authorization !== authorization) return [403, '{"code":40301,"http":403,"error":"forbidden"}'];
    if (!/^[1-5]$/.test(url.searchParams.get("priority") ?? "3")) return [400, '{"error":"invalid priority"}'];
    if (Buffer.byteLength(url.searchParams.get("title") ?? "") > 1024) return [400, '{"error":"title too long"}'];
    if (Buffer.byteLength(body) >= 4096) return [400, '{"error":"attachments not allowed"}'];
    return [200, JSON.stringify({ id: "a1", event: "message", message: body })];
  };
}

export const slack: Service = ({ body }) => {
  const { text, blocks } = JSON.parse(body) as { text: string; blocks: { type: string; text: { text: string } }[] };
  const isValid = ({ type, text: { text } }: (typeof blocks)[number]) =>
    text.length >= 1 && text.length <= (type === "header" ? 150 : 3000) && !/<|>|&(?!amp;|lt;|gt;)/.test(text);
  if (!text || text.length > 4000) return [400, "no_text"];
  if (blocks.length > 50 || !blocks.every(isValid)) return [400, "invalid_blocks"];
  return JSON.stringify(blocks).length > 13_000 ? [400, "msg_blocks_too_long"] : [200, "ok"];
};

export function feishu(secret?: string): Service {
  return ({ body }) => {
    const { timestamp, sign, msg_type, content } = JSON.parse(body);
    const expected = createHmac("sha256", `${timestamp}\n${secret}`).update("").digest("base64");
    if (Buffer.byteLength(body) > 20_000 || msg_type !== "text" || !content.text) {
      return [200, '{"code":9499,"msg":"Bad Request"}'];
    }
    if (secret && (sign !== expected || !isRecent(timestamp, 3600))) {
      return [200, '{"code":19021,"msg":"sign match fail"}'];
    }
    return [200, '{"StatusCode":0,"code":0,"msg":"success"}'];
  };
}
