import assert from "node:assert/strict";
import { test } from "node:test";
import { price } from "../src/price.mjs";

test("shows dollars and cents", () => assert.equal(price(1250), "$12.50"));
