import assert from "node:assert/strict";
import { test } from "node:test";
import { slug } from "../src/slug.js";

test("words are joined by hyphens", () => assert.equal(slug("Green Tea"), "green-tea"));
test("accents are dropped", () => assert.equal(slug("Crème brûlée"), "creme-brulee"));
test("punctuation is dropped", () => assert.equal(slug("Salt, or sugar?"), "salt-or-sugar"));
