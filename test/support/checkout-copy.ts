import { execFile, execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { REPO } from "./sandbox.ts";

/** The user's own environment, with its npm registry, cache and certificates, less what ties it to this test run. */
const USER_ENV = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_config_local_prefix|npm_package_.*|npm_lifecycle_.*|NODE_ENV|VITEST.*|PAWL_.*)$/.test(name),
  ),
);

const { PAWL_TEST_CA_CERTS } = process.env;
const FOR_REGISTRY = PAWL_TEST_CA_CERTS ? { NODE_EXTRA_CA_CERTS: PAWL_TEST_CA_CERTS } : {};

/** Runs a developer's tool, and gives its exit code and all that it printed. */
export function tool(cwd, program, args, env = {}) {
  const certificates = program === "npm" || program === "sh" ? FOR_REGISTRY : {};
  return new Promise<{ code: number | string; output: string }>((done) => {
    const child = execFile(
      program,
      args,
      { cwd, env: { ...USER_ENV, ...certificates, ...env } },
      (error, stdout, stderr) => done({ code: error ? (error.code ?? 1) : 0, output: stdout + stderr }),
    );
    child.stdin?.end();
  });
}

/** Copies the checkout as a clone would have it. Building in the checkout itself would pull dist/ from under other tests. */
export function copyCheckout(folder) {
  const listed = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], { cwd: REPO });
  for (const path of listed.toString().split("\0")) {
    if (path && fs.existsSync(join(REPO, path))) fs.cpSync(join(REPO, path), join(folder, path));
  }
  return folder;
}

export function borrowModules(folder) {
  fs.symlinkSync(join(REPO, "node_modules"), join(folder, "node_modules"));
  return folder;
}
