import assert from "node:assert/strict";
import { test } from "node:test";
import { redirect } from "../src/redirect.js";

test("an expired link is gone", () => assert.equal(redirect({ url: "/sale", expires: 100 }, 101).status, 410));
