import assert from "node:assert/strict";
import { test } from "node:test";
import { fromArgs } from "../src/cli.js";

test("--ttl sets the lifetime", () => assert.equal(fromArgs(["/sale", "--ttl", "2h"], 0).expires, 7_200));
