import { expect, test } from "vitest";
import { apiFor, issueAt, ownerOfRemote, withoutPassword } from "../../src/capabilities/issue/address.ts";
import { feedbackOf } from "../../src/capabilities/issue/feedback.ts";
import { closedBy, defused } from "../../src/capabilities/issue/references.ts";
import { doubtAbout, objectToTest } from "../../src/capabilities/issue/reproduction.ts";
import { tokenFor } from "../../src/packs/issue/settings.ts";

test("a pasted link gives the issue and its API, and anything else is refused", () => {
  const issue = issueAt(" www.github.com/acme/shop.js/issues/7/?a=1#issuecomment-2 ");
  expect(issue).toEqual({ url: "https://github.com/acme/shop.js/issues/7", repo: "acme/shop.js", number: 7 });
  expect(apiFor(issue)).toBe("https://api.github.com");
  expect(apiFor(issueAt("https://git.example/a/b/issues/1"))).toBe("https://git.example/api/v3");
  expect(() => issueAt("https://github.com/a/b/pull/1")).toThrow(/is a pull request/);
  for (const bad of ["7", "github.com/a/b", "github.com/a/b/issues/0", "http://git.example/a/b/issues/1"])
    expect(() => issueAt(bad), bad).toThrow(/not the https address/);
  expect(() => issueAt(`https://me:${"hunter2"}@github.com/a/b/issues/1`)).toThrow(/^"https:\/\/github/);
  expect(() => apiFor(issue, "http://git.example")).toThrow(/not an address that a token/);
});

test("the usual token goes only to GitHub, unless the owner names the variable or the API", () => {
  const [env, other] = [{ GH_TOKEN: "a", WORK: "b" }, "https://git.example/api/v3"];
  expect(tokenFor(env, "https://api.github.com", {})).toBe("GH_TOKEN");
  expect(() => tokenFor(env, other, {})).toThrow(/sends it no token/);
  expect(tokenFor(env, other, { token_env: "WORK" })).toBe("WORK");
  expect(() => tokenFor({}, "https://api.github.com", {})).toThrow(/Neither/);
});

test("a remote's address gives its owner, and is kept without its password", () => {
  const remotes = [
    "git@github.com:me/shop.git",
    "https://github.com/me/shop",
    "ssh://git@host:22/me/shop.git",
    "/srv/me/shop.git",
  ];
  expect(remotes.map(ownerOfRemote)).toEqual(["me", "me", "me", undefined]);
  expect(withoutPassword("https://x:hunter2@github.com/me/shop")).toBe("https://github.com/me/shop");
});

test("closing keywords are found, and none is left in a defused text", () => {
  const text = "Fixes #7, closes: Other/Repo#8, resolved https://github.com/a/b/issues/9, fix GH-10, see #11, @all";
  expect(closedBy(text, "a/b")).toEqual(["a/b#7", "other/repo#8", "a/b#9", "a/b#10"]);
  expect(closedBy(defused(text), "a/b")).toEqual([]);
  expect(defused(text)).not.toMatch(/@\w|#\d/);
});

test("only the repository's own people, and those whom the owner trusts, make work", () => {
  const statusOf = (more) =>
    feedbackOf({ id: "c", kind: "review", who: "Sam", text: "Do it", ...more }, ["friend"]).status;
  const counted = [{ association: "MEMBER" }, { who: "Friend" }, { kind: "ci" }];
  const ignored = [
    { association: "CONTRIBUTOR" },
    { association: "OWNER", state: "APPROVED" },
    { association: "OWNER", text: "" },
    { association: "MEMBER", who: "cover[bot]" },
  ];
  expect(counted.map(statusOf)).toEqual(Array(3).fill("open"));
  expect(ignored.map(statusOf)).toEqual(Array(4).fill("ignored"));
});

test("a failure shows the fault only if the test ran, and is new", () => {
  const run = (exitCode, output = "", more = {}) => ({
    id: "e",
    timedOut: false,
    durationMs: 1,
    purpose: "check" as const,
    command: "t",
    exitCode,
    output,
    ...more,
  });
  const [green, red] = [run(0), run(1, "not ok 1 - old (3ms)\n# fail 1")];
  expect(doubtAbout(run(1), green, "")).toBeUndefined();
  expect(doubtAbout(run(0), green, "")).toMatch(/passes/);
  for (const dead of [run(127), run(null), run(1, "", { timedOut: true }), run(1, "", { purpose: "setup" })])
    expect(doubtAbout(dead, green, "")).toMatch(/did not run to its end/);
  expect(doubtAbout(run(1, "SyntaxError: bad token"), green, "")).toMatch(/does not load/);
  expect(doubtAbout(run(1, "SyntaxError: bad token"), green, "I get a SyntaxError")).toBeUndefined();
  expect(doubtAbout(run(1, "not ok 1 - old (9ms)\nok 2 - an error\n# fail 1"), red, "")).toMatch(/no new failure/);
  expect(doubtAbout(run(1, "not ok 1 - old (9ms)\nnot ok 2 - new\n# fail 2"), red, "")).toBeUndefined();
});

test("a reproduction may only add lines to tests", async () => {
  const objection = (file, hunk) => {
    const patches = async () => new Map([[file, `--- a/${file}\n+++ b/${file}\n@@ -1 +1 @@\n${hunk}`]]);
    return objectToTest({ said: null, from: "a", to: "b" }, { changed: async () => [file], patches } as never);
  };
  expect(await objection("test/a.js", " old\n+new")).toBeUndefined();
  expect(await objection("test/a.js", "-old\n+new")).toMatch(/only add lines/);
  expect(await objection("src/a.js", "+new")).toMatch(/only add tests/);
});
