import { test } from "vitest";

/** Like `test`, but where a real program is missing each test is skipped with a note that names it. */
export function testNeeding(program: string, isPresent: boolean) {
  return test.extend<{ neededProgram: string }>({
    neededProgram: [
      async ({ skip }, use) => {
        skip(!isPresent, `${program} is not installed`);
        await use(program);
      },
      { auto: true },
    ],
  });
}
