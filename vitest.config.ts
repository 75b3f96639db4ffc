import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

/** Short files that take long. By size they would start last, and then run alone. */
const SLOW = /test\/(install\/|demo\.|dashboard\/|hosts\/|store\/races)/;

class SlowFirst extends BaseSequencer {
  async sort(files) {
    const isSlow = ({ moduleId }) => Number(SLOW.test(moduleId));
    return (await super.sort(files)).sort((a, b) => isSlow(b) - isSlow(a));
  }
}

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    reporters: ["default", "./test/support/skip-reporter.ts"],
    // Most tests wait on real processes. The limit is there to end a hang, and measures nothing.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 3,
    sequence: { sequencer: SlowFirst },
  },
});
