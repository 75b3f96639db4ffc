import { Hono, type Context as Request } from "hono";
import { bodyLimit } from "hono/body-limit";
import { compress } from "hono/compress";
import { secureHeaders } from "hono/secure-headers";
import { streamSSE } from "hono/streaming";
import { badInput, messageOf, PawlError, refusal } from "../kernel/errors.ts";
import { quoted } from "../kernel/text.ts";
import { infoOf } from "../operations/fields.ts";
import { translatedError } from "../operations/language.ts";
import type { Operation } from "../operations/operation.ts";
import { Seen } from "../operations/seen.ts";
import type { Progress } from "../views/progress.ts";
import { type Access, type Hosts, isOwnHost, isOwnOrigin, type Tokens } from "./access.ts";
import { assets } from "./assets.ts";
import type { Calls } from "./calls.ts";
import type { Changes, News } from "./changes.ts";
import { ACTIONS, READS } from "./routes.ts";
import { statusOf } from "./status-codes.ts";

const BODY_BYTES = 131_072;

const [NONE, SELF] = [["'none'"], ["'self'"]];
const HEADERS = secureHeaders({
  strictTransportSecurity: false,
  xFrameOptions: "DENY",
  contentSecurityPolicy: {
    ...{ defaultSrc: NONE, scriptSrc: SELF, styleSrc: SELF, imgSrc: SELF, fontSrc: SELF, connectSrc: SELF },
    ...{ baseUri: NONE, formAction: NONE, frameAncestors: NONE },
    // With these, no string can become markup at all.
    ...{ requireTrustedTypesFor: ["'script'"], trustedTypes: NONE },
  },
});

const API_HELP = "See docs/dashboard-api.md in the manual.";

interface Parts {
  tokens: Tokens;
  calls: Calls;
  changes: Changes;
  hosts: Hosts;
}

type Served = { Variables: { access: Access } };

function bearerOf({ req }: Request): string {
  return /^Bearer +(\S+)$/i.exec(req.header("authorization") ?? "")?.[1] ?? "";
}

function noToken(): PawlError {
  const hint = "Open the link that pawl dashboard printed. Each start has a new one.";
  return refusal("bad_token", "The token is missing, or is not this dashboard's.", hint);
}

/** A query has only text, where the operation may want a number or a switch. */
function inputOf({ req }: Request, { fields }: Operation): Record<string, unknown> {
  const typed = (name: string, text: string): unknown => {
    const info = Object.hasOwn(fields, name) ? infoOf(fields[name]) : undefined;
    if (info?.numeric && /^\d+$/.test(text)) return Number(text);
    return info?.value === null && /^(true|false)$/.test(text) ? text === "true" : text;
  };
  const given = Object.entries({ ...req.query(), ...req.param() });
  return Object.fromEntries(given.map(([name, text]) => [name, typed(name, text)]));
}

async function bodyOf({ req }: Request): Promise<Record<string, unknown> & { seen: string }> {
  const body = await req.json().catch(() => undefined);
  if (typeof body !== "object" || body === null || Array.isArray(body))
    throw badInput("bad_usage", "The request's body is not a JSON object.", API_HELP);
  if ("agent" in body) throw badInput("bad_usage", "The dashboard acts as the owner, and takes no agent.", API_HELP);
  if (typeof body.seen === "string") return body;
  throw badInput("missing_value", "An action needs seen: the version of what it acts on.", API_HELP);
}

function apiOf({ tokens, calls, changes }: Parts): Hono<Served> {
  const api = new Hono<Served>();
  const language = ({ req }: Request): string | undefined => req.header("accept-language");

  api.post("/ticket", (c) => {
    const token = tokens.redeem(bearerOf(c));
    if (token === undefined) throw noToken();
    return c.json({ ok: true, token });
  });
  api.use(async (c, next) => {
    const access = tokens.accessOf(bearerOf(c));
    if (!access) throw noToken();
    if (access === "read" && c.req.method !== "GET" && c.req.method !== "HEAD")
      throw refusal("read_only", "This link can only read.", "Use the owner's link, which pawl dashboard printed.");
    c.set("access", access);
    await next();
  });

  api.get("/session", async (c) =>
    c.json({ ok: true, access: c.get("access"), language: await calls.chosenLanguage() }),
  );
  api.get("/events", (c) =>
    streamSSE(c, async (stream) => {
      const unsent = new Set<News>();
      const leave = changes.listen((event) => {
        // A reader that has stalled is owed each kind of news once, and no more is kept for it.
        if (unsent.size < unsent.add(event).size)
          stream.writeSSE({ event, data: "{}" }).finally(() => unsent.delete(event));
      });
      if (c.req.method === "GET") await new Promise<void>((ended) => stream.onAbort(ended));
      leave();
    }),
  );
  for (const [path, page] of Object.entries(READS) as [string, Operation][]) {
    api.get(`/${path}`, async (c) => {
      const input = { ...(path === "status" && { all_projects: true }), ...inputOf(c, page) };
      return c.json(calls.masked(await calls.call(language(c), [path === "status" ? path : "dashboard", page], input)));
    });
  }

  const tooLarge = (): never => {
    throw badInput("too_large", `The request's body is over ${BODY_BYTES} bytes.`, "Send less.");
  };
  api.use("/actions/*", bodyLimit({ maxSize: BODY_BYTES, onError: tooLarge }));
  for (const [verb, [operation, subject]] of Object.entries(ACTIONS)) {
    api.post(`/actions/${verb.replace(" ", "-")}`, async (c) => {
      const { seen, ...input } = await bodyOf(c);
      const warnings: string[] = [];
      const report = (progress: Progress): void => void (progress.type === "warning" && warnings.push(progress.text));
      // The id is checked with the rest of the input, before anything reads it.
      const options = { report, seen: new Seen(subject, input[subject] as string, seen) };
      const answer = await calls.call(language(c), [verb, operation], input, options);
      return c.json(calls.masked({ ...answer, warnings }));
    });
  }
  return api.all("*", (c) => c.notFound());
}

/** The page and its API. Every answer that is refused has the command line's code, message and hint. */
export function appOf(parts: Parts): Hono {
  const { hosts, calls } = parts;
  const app = new Hono();
  const fail = (thrown: unknown, c: Request): Response => {
    const known = thrown instanceof PawlError;
    const error = known ? thrown : refusal("unexpected", messageOf(thrown), "pawl doctor may say more.");
    const { code, message, hint, fields } = translatedError(error, calls.translator(c.req.header("accept-language")));
    if (code === "bad_token") c.header("WWW-Authenticate", "Bearer");
    return c.json(calls.masked({ ok: false, ...fields, error: { code, message, hint } }), statusOf(error));
  };
  app.onError(fail);
  app.notFound((c) =>
    fail(badInput("unknown_route", `There is no ${c.req.method} ${quoted(c.req.path)}.`, API_HELP), c),
  );
  app.use(HEADERS, compress(), async (c, next) => {
    const host = c.req.header("host") ?? "";
    c.header("Cache-Control", "no-store");
    if (!isOwnHost(host, hosts)) {
      const hint = "Use the link that it printed, or start it with --allow-host NAME.";
      throw refusal("bad_host", `The dashboard does not answer to the name ${quoted(host)}.`, hint);
    }
    if (!isOwnOrigin(c.req.header("origin"), host))
      throw refusal("bad_origin", "Another site's page may not call the dashboard.", "Open the dashboard itself.");
    await next();
  });
  return app.route("/api", apiOf(parts)).get("*", assets());
}
