import assert from "node:assert/strict";
import { test } from "node:test";
import { sweep } from "../src/sweep.js";

test("a sweep keeps only live links", () => {
  assert.deepEqual(sweep([{ expires: 100 }, { expires: 300 }, {}], 200).live, [{ expires: 300 }, {}]);
});
