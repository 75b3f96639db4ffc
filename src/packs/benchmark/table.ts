import { entry } from "../../operations/entry.ts";

export const BENCHMARK = {
  benchmarkCompare: entry("benchmark compare", async () => (await import("./compare.ts")).benchmarkCompare),
  benchmarkRun: entry("benchmark run", async () => (await import("./run.ts")).benchmarkRun),
  benchmarkRequire: entry("benchmark require", async () => (await import("./require.ts")).benchmarkRequire),
};
