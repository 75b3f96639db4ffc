import { writeFileSync } from "node:fs";

/** Names what was skipped and why. For `.ci/run` it also writes a tally, in which a skip is a failure. */
export default class SkipReporter {
  onTestRunEnd(modules, unhandledErrors) {
    const tests = modules.flatMap((module) => [...module.children.allTests()]);
    const skipped = tests.filter((test) => test.result().state === "skipped");
    for (const reason of new Set(skipped.map((test) => test.result().note).filter(Boolean))) {
      console.log(`Skipped because ${reason}:`);
      for (const test of skipped.filter((test) => test.result().note === reason)) {
        console.log(`  ${test.module.relativeModuleId}: ${test.fullName}`);
      }
    }

    if (!process.env.PAWL_TEST_TALLY) return;
    const passed = tests.filter((test) => test.result().state === "passed").length;
    const broken = modules.filter((module) => module.errors().length > 0).length + unhandledErrors.length;
    writeFileSync(process.env.PAWL_TEST_TALLY, `${passed} ${tests.length - passed + broken}\n`);
  }
}
