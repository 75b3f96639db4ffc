import { rmSync } from "node:fs";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { PawlError } from "../../src/kernel/errors.ts";
import { flooded, floodsLike, inputsLike } from "./inputs.ts";
import { KEPT } from "./kept.ts";
import { FOLDER, PARSERS, type Parser } from "./table.ts";

const { PAWL_TEST_SEED } = process.env;
const [seed, times] = PAWL_TEST_SEED ? [Number(PAWL_TEST_SEED), 100] : [1, 1];

/** One pass over this much takes milliseconds. A pass for each character takes minutes, and meets the timeout. */
const [LONG, LONGEST] = [2 ** 18, 2 ** 20];
const timeout = 60_000 * times;

afterAll(() => rmSync(FOLDER, { recursive: true }));

async function expectResultOrClearError({ read }: Parser, input: string | Buffer): Promise<void> {
  try {
    await read(String(input), Buffer.from(input));
  } catch (error) {
    if (!(error instanceof PawlError)) throw error;
    expect(error.code).toMatch(/^[a-z_]+$/);
    expect([error.message, error.hint]).not.toContain("");
  }
}

describe.each(Object.entries(PARSERS))("%s", (_name, parser) => {
  const { samples, read, most = LONGEST } = parser;

  test("gives a result or a clear error for any input", { timeout }, async () => {
    // A sample that is refused would lead no variation of it past the first check.
    for (const sample of samples) await read(sample, Buffer.from(sample));
    const holds = fc.asyncProperty(inputsLike(samples), (input) =>
      expectResultOrClearError(parser, input.slice(0, most)),
    );
    await fc.assert(holds, { seed, numRuns: 40 * times });
  });

  test("comes to an end on long runs", { timeout }, async () => {
    const holds = fc.asyncProperty(floodsLike(samples), (flood) =>
      expectResultOrClearError(parser, flooded(flood, Math.min(most, LONG))),
    );
    await fc.assert(holds, { seed, numRuns: 2 * times, endOnFailure: true });
  });
});

test.each(Object.entries(KEPT))("%s withstands what once broke it", { timeout }, async (name, inputs) => {
  const parser = PARSERS[name];
  for (const input of inputs)
    await expectResultOrClearError(parser, Array.isArray(input) ? flooded(input, parser.most ?? LONGEST) : input);
});
