import assert from "node:assert/strict";
import { unique } from "./unique.mjs";

assert.deepEqual(unique(["b", "a", "b", "c", "a"]), ["b", "a", "c"]);
