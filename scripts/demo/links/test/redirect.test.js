import assert from "node:assert/strict";
import { test } from "node:test";
import { redirect } from "../src/redirect.js";

test("a link redirects", () => assert.equal(redirect({ url: "/docs" }).location, "/docs"));

test("a removed link does not", () => assert.equal(redirect({ removed: true }).status, 404));
