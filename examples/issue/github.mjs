import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";

const refusal = (status, message, more = {}) => ({
  status,
  body: { message, documentation_url: "https://docs.github.com/rest", ...more },
});
const invalid = (error) => refusal(422, "Validation Failed", { errors: [{ resource: "PullRequest", ...error }] });
const NOT_FOUND = refusal(404, "Not Found");

/**
 * A small GitHub Enterprise on the loopback address, with the repository acme/shop, whose branches are those of `bare`.
 * It follows the REST API's docs on paging, ETags and errors. Change its lists to make things happen.
 */
export async function serveGitHub(bare, token) {
  let ids = 0;
  const hub = {
    /** By number. One may be `{ movedTo: number }` or `{ deleted: true }`. */
    issues: {},
    /** By the number of an issue or a pull request. */
    comments: {},
    timeline: {},
    reviews: {},
    reviewComments: {},
    /** By commit. */
    checkRuns: {},
    statuses: {},
    /** By the check run's id. */
    annotations: {},
    pulls: [],
    /** Each request as it was answered. */
    log: [],
    /** May answer a request in the server's place, with `{ status, headers, body }`. `serve` gives the usual answer. */
    intercept: (_request, serve) => serve(),
    said: (login, association, body, more = {}) => ({
      ...{ id: ++ids, user: { login }, author_association: association, body },
      ...{ html_url: `${hub.origin}/acme/shop/pull/1#comment-${ids}`, ...more },
    }),
    checkRun: (name, conclusion, summary, more = {}) => ({
      ...{ id: ++ids, name, status: conclusion ? "completed" : "in_progress", conclusion, html_url: null },
      output: { title: null, summary, text: null, annotations_count: 0, ...more },
    }),
    tipOf: (branch) =>
      execFileSync("git", ["--git-dir", bare, "for-each-ref", "--format=%(objectname)", `refs/heads/${branch}`], {
        encoding: "utf8",
      }).trim(),
  };

  function shown(pull) {
    if (pull.state === "open") pull.head.sha = hub.tipOf(pull.head.ref);
    return pull;
  }

  function issue(number) {
    const found = hub.issues[number];
    if (!found) return NOT_FOUND;
    if (found.deleted) return refusal(410, "This issue was deleted");
    if (found.movedTo) {
      const location = `${hub.api}/repos/acme/shop/issues/${found.movedTo}`;
      return { ...refusal(301, "Moved Permanently", { url: location }), headers: { location } };
    }
    const [html_url, comments] = [`${hub.origin}/acme/shop/issues/${number}`, hub.comments[number]?.length ?? 0];
    return { body: { number: Number(number), state: "open", body: null, html_url, comments, ...found } };
  }

  function open({ head, base, title, body }) {
    const ref = head.split(":").at(-1);
    const label = head === ref ? `acme:${ref}` : head;
    if (!hub.tipOf(ref)) return invalid({ field: "head", code: "invalid" });
    if (!hub.tipOf(base)) return invalid({ field: "base", code: "invalid" });
    if (body.length > 65_536) return invalid({ field: "body", code: "custom", message: "body is too long" });
    if (hub.pulls.some((pull) => pull.state === "open" && pull.head.label === label))
      return invalid({ code: "custom", message: `A pull request already exists for ${label}.` });
    const number = 100 + hub.pulls.length;
    hub.pulls.push({
      ...{ number, html_url: `${hub.origin}/acme/shop/pull/${number}`, state: "open", merged_at: null },
      ...{ title, body, head: { label, ref }, base: { ref: base } },
    });
    return { status: 201, body: shown(hub.pulls.at(-1)) };
  }

  function page(url, all = [], wrap = (items) => items) {
    const size = Math.min(100, Number(url.searchParams.get("per_page") ?? 30));
    const [at, last] = [Number(url.searchParams.get("page") ?? 1), Math.ceil(all.length / size)];
    const link = (number, rel) => {
      url.searchParams.set("page", number);
      return `<${url}>; rel="${rel}"`;
    };
    const links = [at > 1 && link(at - 1, "prev"), at < last && link(at + 1, "next"), at < last && link(last, "last")];
    const headers = last > 1 ? { link: links.filter(Boolean).join(", ") } : {};
    return { headers, body: wrap(all.slice((at - 1) * size, at * size)) };
  }

  function serve({ method, url, headers, body }) {
    if (!headers["user-agent"]) return refusal(403, "Request forbidden by administrative rules.");
    if (headers.authorization?.split(" ")[1] !== token) return refusal(401, "Bad credentials");
    const [, kind, key, part] =
      /^\/api\/v3\/repos\/acme\/shop\/([\w-]+)(?:\/(\w+))?(?:\/([\w-]+))?$/.exec(url.pathname) ?? [];
    const [pull, runs] = [hub.pulls.find(({ number }) => `${number}` === key), hub.checkRuns[key] ?? []];
    const isWanted = ({ head, state }) =>
      head.label === (url.searchParams.get("head") ?? head.label) &&
      [state, "all"].includes(url.searchParams.get("state") ?? "open");
    const routes = {
      "GET issues/N": () => issue(key),
      "GET issues/N/comments": () => page(url, hub.comments[key]),
      "GET issues/N/timeline": () => page(url, hub.timeline[key]),
      "POST pulls": () => open(JSON.parse(body)),
      "GET pulls": () => page(url, hub.pulls.filter(isWanted).map(shown).reverse()),
      "GET pulls/N": () => (pull ? { body: shown(pull) } : NOT_FOUND),
      "GET pulls/N/reviews": () => page(url, hub.reviews[key]),
      "GET pulls/N/comments": () => page(url, hub.reviewComments[key]),
      "GET commits/N/check-runs": () => page(url, runs, (check_runs) => ({ total_count: runs.length, check_runs })),
      "GET commits/N/status": () => page(url, hub.statuses[key], (statuses) => ({ sha: key, url, statuses })),
      "GET check-runs/N/annotations": () => page(url, hub.annotations[key]),
    };
    return routes[`${method} ${[kind, key && "N", part].filter(Boolean).join("/")}`]?.() ?? NOT_FOUND;
  }

  const server = createServer(async (incoming, response) => {
    const { method, headers } = incoming;
    const request = { method, headers, url: new URL(incoming.url, hub.origin) };
    request.body = Buffer.concat(await incoming.toArray()).toString();
    const answer = await hub.intercept(request, () => serve(request));
    const text = typeof answer.body === "string" ? answer.body : JSON.stringify(answer.body);
    const etag = method === "GET" && !answer.status && `W/"${createHash("sha256").update(text).digest("hex")}"`;
    const status = etag && headers["if-none-match"] === etag ? 304 : (answer.status ?? 200);
    hub.log.push({ method, path: request.url.pathname, status });
    response.writeHead(status, {
      "content-type": "application/json; charset=utf-8",
      ...(etag && { etag }),
      ...answer.headers,
    });
    response.end(status === 304 ? undefined : text);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  const close = () => server.close().closeAllConnections();
  return Object.assign(hub, { origin, api: `${origin}/api/v3`, close });
}
