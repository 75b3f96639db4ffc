import assert from "node:assert/strict";
import { test } from "node:test";
import { lifetime } from "../src/lifetime.js";

test("a lifetime is in seconds", () => assert.deepEqual(["2h", "7d"].map(lifetime), [7_200, 604_800]));
