import { fork } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { build, type Plugin, type PluginBuild } from "esbuild";
import type { Order, Outcome } from "./live.ts";
import { type Planted, sourceWith } from "./planted.ts";

/** A life makes much short-lived garbage, and the other cores are busy with lives of their own. */
const NODE_FLAGS = ["--max-semi-space-size=64", "--min-semi-space-size=64", "--single-threaded-gc"];

function planting(fault: Planted): Plugin {
  const contents = sourceWith(fault);
  return {
    name: "planting",
    setup(bundler: PluginBuild): void {
      bundler.onLoad({ filter: /\.ts$/ }, ({ path }) =>
        path === resolve(fault.file) ? { contents, loader: "ts" } : undefined,
      );
    },
  };
}

/** Runs the lives that `next` gives, in `processes` at once, on a bundle of the source as it is or with one fault. */
export async function runLives(
  next: () => Order | undefined,
  processes: number,
  hear: (outcome: Outcome) => void,
  fault?: Planted,
): Promise<void> {
  // The bundle must lie where it finds the packages.
  mkdirSync("node_modules/.cache", { recursive: true });
  const folder = mkdtempSync("node_modules/.cache/simulation-");
  // Every commit is still synced, which costs nothing in memory.
  const stores = mkdtempSync(join(existsSync("/dev/shm") ? "/dev/shm" : tmpdir(), "pawl-simulation-"));
  const tidy = (): void => {
    for (const made of [folder, stores]) rmSync(made, { recursive: true, force: true });
  };
  process.once("exit", tidy);
  const outfile = join(folder, "worker.mjs");
  const work = async (): Promise<void> => {
    const child = fork(outfile, { execArgv: NODE_FLAGS, env: { TMPDIR: stores } });
    const died = once(child, "exit").then(() => []);
    try {
      for (let order = next(); order; order = next()) {
        child.send(order);
        const [outcome] = await Promise.race([once(child, "message"), died]);
        if (!outcome) throw new Error(`The process of seed ${order.seed} died.`);
        hear(outcome);
      }
    } finally {
      child.kill();
    }
  };
  try {
    const options = { bundle: true, platform: "node", format: "esm", packages: "external" } as const;
    const plugins = fault ? [planting(fault)] : [];
    await build({ ...options, entryPoints: ["scripts/simulation/worker.ts"], outfile, plugins, logLevel: "error" });
    await Promise.all(Array.from({ length: processes }, work));
  } finally {
    process.off("exit", tidy);
    tidy();
  }
}
