import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

/** Short files that take long. By size they would start last, and then run alone. */
const SLOW = /test\/(install\/|demo\.|dashboard\/|hosts\/|store\/races|evolve\/(loop|fixes))/;

class SlowFirst extends BaseSequencer {
  async sort(files) {
    const isSlow = ({ moduleId }) => Number(SLOW.test(moduleId));
    return (await super.sort(files)).sort((a, b) => isSlow(b) - isSlow(a));
  }
}

/** These replace modules, timers or the environment, so each gets a process of its own. The rest share their imports. */
const ISOLATED = [
  ...["attention/a-day", "channels/http", "hosts/api", "library/cost"],
  ...["store/query-plans", "store/sqlite-wait"],
].map((name) => `test/${name}.test.ts`);

// Extra certificates triple the start of every Node that the tests run. Only those that install need them.
process.env.PAWL_TEST_CA_CERTS ??= process.env.NODE_EXTRA_CA_CERTS ?? "";
delete process.env.NODE_EXTRA_CA_CERTS;

export default defineConfig({
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: "shared",
          include: ["test/**/*.test.ts"],
          exclude: [...ISOLATED, "**/node_modules/**"],
          isolate: false,
        },
      },
      { extends: true, test: { name: "isolated", include: ISOLATED } },
    ],
    setupFiles: ["test/support/setup.ts"],
    reporters: ["default", "./test/support/skip-reporter.ts"],
    // Most tests wait on real processes. The limit is there to end a hang, and measures nothing.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 3,
    sequence: { sequencer: SlowFirst },
  },
});
