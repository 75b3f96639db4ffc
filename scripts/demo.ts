import { rmSync } from "node:fs";
import { dashboard } from "./demo/dashboard.ts";
import { evolve } from "./demo/evolve.ts";
import { mainJob } from "./demo/main-job.ts";
import { root } from "./demo/stage.ts";

const DEMOS: Record<string, (args: string[]) => void | Promise<void>> = {
  "": mainJob,
  evolve,
  "--dashboard": dashboard,
};

try {
  const [name = "", ...args] = process.argv.slice(2);
  const demo = DEMOS[name];
  if (demo) await demo(args);
  else {
    console.error("There is no such demo. Run: npm run demo, npm run demo -- evolve, or npm run demo -- --dashboard");
    process.exitCode = 2;
  }
} finally {
  rmSync(root, { recursive: true, force: true });
}
