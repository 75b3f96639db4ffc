import { expect, test } from "vitest";
import { github } from "../../src/capabilities/issue/github.ts";
import { hubFor, TOKEN } from "./rig.ts";

function call(hub, request, { last = null, token = TOKEN } = {}) {
  const surroundings = {
    secrets: { token },
    signal: AbortSignal.timeout(60_000),
    writes: request.does === "open",
    last,
  };
  const reply = github.call({ via: "github", url: hub.api, repo: "acme/shop", ...request }, surroundings as never);
  return reply.then((given) => JSON.parse(JSON.stringify(given)));
}
const READ = { does: "read", number: 7 };
const OPEN = { does: "open", head: "fix", base: "main", title: "t", body: "b" };
const HEAD = "a".repeat(40);

const refusing = (path, status) => (request, serve) =>
  path.test(request.url.pathname) ? { status, body: { message: "No." } } : serve();

async function withPull() {
  const hub = await hubFor();
  hub.tipOf = (branch) => (branch === "gone" ? "" : HEAD);
  await call(hub, OPEN);
  const known = (await call(hub, { does: "find", head: "acme:fix", base: "main", commit: HEAD })).value;
  return { hub, watch: { does: "watch", known, commit: HEAD, seen: [] } };
}

test("an issue is read through all its pages, and a long thread keeps both ends", async () => {
  const hub = await hubFor();
  hub.comments[7] = Array.from({ length: 230 }, (_, i) => hub.said("a", "NONE", `comment ${i}`));
  hub.comments[7][0].user = null;
  const source = {
    issue: { html_url: `${hub.origin}/acme/shop/pull/9`, state: "closed", pull_request: { merged_at: "2030" } },
  };
  hub.timeline[7] = [...Array(120).fill({ event: "labeled" }), { event: "cross-referenced", source }];
  const elsewhere = { issue: { ...source.issue, html_url: `${hub.origin}/some/user/pull/1` } };
  hub.timeline[7].push({ event: "cross-referenced", source: elsewhere });
  const { value } = await call(hub, READ);
  expect([value.comments[0], value.comments.at(-1).text, value.commentsLeftOut]).toEqual([
    { who: "ghost", text: "comment 0" },
    "comment 229",
    180,
  ]);
  expect(value.pulls).toEqual([{ url: source.issue.html_url, state: "merged" }]);
});

test("with no timeline, a pull request that refers to the issue is found in the list", async () => {
  const { hub } = await withPull();
  hub.intercept = refusing(/timeline$/, 404);
  hub.pulls[0].body = "Fixes #70, and other/repo#7";
  expect((await call(hub, READ)).value.pulls).toEqual([]);
  hub.pulls[0].body = "See #7";
  expect((await call(hub, READ)).value.pulls).toEqual([{ url: hub.pulls[0].html_url, state: "open" }]);
});

test("a moved issue is followed, and a missing, deleted or forbidden one, or a pull request, is refused", async () => {
  const hub = await hubFor();
  Object.assign(hub.issues, { 1: { movedTo: 7 }, 2: { deleted: true }, 3: { pull_request: {} }, 5: { movedTo: 5 } });
  expect((await call(hub, { ...READ, number: 1 })).value.number).toBe(7);
  const refusals = await Promise.all([
    ...[2, 3, 4, 5].map((number) => call(hub, { ...READ, number })),
    call(hub, READ, { token: "wrong" }),
  ]);
  expect(refusals.map(({ status, output }) => `${status} ${output}`)).toEqual(
    [/HTTP 410/, /It is a pull request/, /HTTP 404/, /GitHub's answer leads/, /HTTP 401/].map(({ source }) =>
      expect.stringContaining(`failed ${source}`),
    ),
  );
});

test("a rate limit is a wait for as long as GitHub says, and an outage is a wait too", async () => {
  const hub = await hubFor();
  const answered = (status, headers, body: unknown = { message: "No." }) => {
    hub.intercept = () => ({ status, headers, body });
    return call(hub, READ);
  };
  const spent = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "4000000000" };
  for (const status of [403, 429])
    expect(await answered(status, spent)).toMatchObject({ status: "away", retryAt: 4e12 });
  const start = Date.now();
  expect((await answered(403, { "retry-after": "600" })).retryAt).toBeGreaterThanOrEqual(start + 600_000);
  const secondary = await answered(403, {}, { message: "You have exceeded a secondary rate limit." });
  expect(secondary.retryAt).toBeGreaterThanOrEqual(start + 60_000);
  expect((await answered(403, { ...spent, "x-ratelimit-remaining": "9" })).status).toBe("failed");
  expect((await answered(502, {})).status).toBe("away");
  expect((await answered(200, { "content-type": "text/html" }, "<p>Sign in")).status).toBe("away");
  hub.intercept = () => ({ status: 502, body: {} });
  expect((await call(hub, OPEN)).status).toBe("unknown");
});

test("neither a redirect nor a page link takes the token to another server", async () => {
  const [hub, other] = [await hubFor(), await hubFor()];
  const location = `${other.api}/repos/acme/shop/issues/7`;
  hub.intercept = () => ({ status: 301, headers: { location }, body: {} });
  expect((await call(hub, READ)).status).toBe("failed");
  hub.intercept = (_request, serve) => ({ ...serve(), headers: { link: `<${location}/comments>; rel="next"` } });
  expect((await call(hub, READ)).status).toBe("failed");
  expect(other.log).toEqual([]);
});

test("a second copy of a pull request is no failure, another 422 is, and an old closed one is not taken for it", async () => {
  const { hub } = await withPull();
  expect([(await call(hub, OPEN)).status, hub.pulls.length]).toEqual(["ok", 1]);
  expect(await call(hub, { ...OPEN, base: "gone" })).toMatchObject({
    status: "failed",
    output: expect.stringMatching(/422.*base/),
  });
  const find = { does: "find", head: "acme:fix", base: "main", commit: "b".repeat(40) };
  hub.pulls[0].state = "closed";
  expect((await call(hub, find)).status).toBe("pending");

  // Nor is another branch's, from a server that passes over the filter.
  const last = await call(hub, { ...OPEN, head: "other" });
  hub.intercept = ({ url }, serve) => (url.search ? { body: hub.pulls } : serve());
  expect((await call(hub, find)).status).toBe("pending");
  expect((await call(hub, find, { last })).value.number).toBe(101);
});

test("a quiet watch costs only 304s, and then gives each failure and submitted remark once", async () => {
  const { hub, watch } = await withPull();
  const last = await call(hub, watch);
  hub.log.length = 0;
  expect((await call(hub, watch, { last })).status).toBe("pending");
  expect(hub.log.map(({ status }) => status)).toEqual(Array(6).fill(304));

  const [failed, draft] = [
    hub.checkRun("unit", "failure", "1 failed", { annotations_count: 1 }),
    hub.said("m", "OWNER", "draft", { state: "PENDING" }),
  ];
  hub.checkRuns[HEAD] = [failed, hub.checkRun("lint", "success", ""), hub.checkRun("slow", null, "")];
  hub.annotations[failed.id] = [{ path: "a.js", start_line: 3, message: "boom" }];
  hub.statuses[HEAD] = [
    { context: "mended", state: "success" },
    { context: "deploy", state: "error", description: "no room" },
  ];
  hub.reviews[100] = [draft, hub.said("m", "OWNER", "rename it", { state: "CHANGES_REQUESTED" })];
  hub.reviewComments[100] = [
    hub.said("m", "OWNER", "unsent", { pull_request_review_id: draft.id }),
    hub.said("m", "OWNER", "here", { path: "a.js", line: 4 }),
  ];
  hub.comments[100] = [hub.said("x", "NONE", "hello")];
  const { remarks } = (await call(hub, watch, { last })).value;
  expect(remarks.map(({ text }) => text)).toEqual([
    "failure\n1 failed\na.js:3: boom",
    "error\nno room",
    "rename it",
    "here",
    "hello",
  ]);
  expect((await call(hub, { ...watch, seen: remarks.map(({ id }) => id) })).status).toBe("pending");
});

test("a server with few routes and bare answers still gives the issue, and the newest status of each context", async () => {
  const { hub, watch } = await withPull();
  const bodies = {
    "issues/7": { number: 7, title: "Wrong", state: "open" },
    "pulls/100": { number: 100, html_url: "u", state: "open", head: { sha: HEAD } },
    "pulls/100/comments": [{ id: 1, body: "Rename it", path: "a.js" }],
    [`commits/${HEAD}/statuses`]: [
      { context: "mended", state: "success" },
      { context: "deploy", state: "error" },
      { context: "mended", state: "failure" },
    ],
  };
  hub.intercept = ({ url }) => {
    const body = bodies[url.pathname.split("/shop/")[1]];
    return body ? { body } : { status: 404, body: "Not Found", headers: { "content-type": "text/plain" } };
  };
  expect((await call(hub, READ)).value).toMatchObject({ repo: "acme/shop", title: "Wrong", comments: [], pulls: [] });
  expect((await call(hub, watch)).value.remarks).toMatchObject([
    { kind: "notice" },
    { kind: "ci", who: "deploy" },
    { kind: "review", text: "Rename it" },
  ]);

  // Comments that are known to be there are not done without.
  bodies["issues/7"].comments = 2;
  expect((await call(hub, READ)).status).toBe("failed");
});

test.each([403, 404])("lists that answer %i are reported once, and are read when they can be", async (status) => {
  const { hub, watch } = await withPull();
  hub.intercept = refusing(/(check-runs|status|reviews)$/, status);
  expect((await call(hub, watch)).value.remarks).toMatchObject([{ kind: "notice" }]);
  watch.seen = ["notice"];
  const last = await call(hub, watch);
  expect(await call(hub, watch, { last })).toMatchObject({ status: "pending" });

  hub.intercept = (_request, serve) => serve();
  hub.checkRuns[HEAD] = [{ id: 1, name: "unit", conclusion: "failure" }];
  expect((await call(hub, watch, { last })).value.remarks).toMatchObject([{ kind: "ci", who: "unit" }]);
});
