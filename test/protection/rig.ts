import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { checkoutAt } from "../../src/providers/git/checkout.ts";
import { Repository } from "../../src/providers/git/repository.ts";
import { inspectProtected } from "../../src/verify/protection.ts";

/** In a set of files, null is one that is absent. */
export const link = (text) => ({ mode: "120000", text });
export const executable = (text) => ({ mode: "100755", text });

/** One real repository for a whole test file. `inspect` takes the approved files and what the candidate changes. */
export function repository() {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "pawl-test-")));
  const env = { PATH: process.env.PATH, HOME: root };
  const git = (args, input?) => execFileSync("git", args, { cwd: root, env, input, encoding: "utf8" });
  git(["init", "-q"]);
  afterAll(() => fs.rmSync(root, { recursive: true, force: true }));
  const repo = new Repository(checkoutAt(root), env, join(root, "data"));

  function treesOf(...states) {
    const commits = states.map((files) => {
      const lines = Object.entries(files).flatMap(([path, file]) => {
        if (file === null) return [];
        const { mode = "100644", text = file } = file;
        return `M ${mode} inline ${JSON.stringify(path)}\ndata ${Buffer.byteLength(text)}\n${text}\n`;
      });
      return `commit refs/x\nmark :1\ncommitter a <a> 0 +0000\ndata 0\ndeleteall\n${lines.join("")}\nls :1 ""\n`;
    });
    return git(["fast-import", "--quiet", "--force"], commits.join("")).match(/\b[0-9a-f]{40}\b/g);
  }

  async function inspect(files, change, { check = "true", earlier = {}, protect = [], unprotect = [] } = {}) {
    const [approved, before, candidate] = treesOf(files, { ...files, ...earlier }, { ...files, ...earlier, ...change });
    const site = { repo, goal: { contract: { protect, unprotect } } };
    return inspectProtected(site, { approved, before, candidate }, [check]);
  }

  const checkOut = (tree, folder) => git(["--work-tree", folder, "restore", "--source", tree, "."]);
  return { inspect, treesOf, checkOut, show: (tree, path) => git(["show", `${tree}:${path}`]) };
}
