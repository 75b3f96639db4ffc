import assert from "node:assert/strict";
import { test } from "node:test";
import { link } from "../src/link.js";

test("a link knows when it expires", () => assert.equal(link("/sale", "2h", 100).expires, 7_300));

test("a link with no lifetime never does", () => assert.equal(link("/docs").expires, undefined));
