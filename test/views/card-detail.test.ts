import { expect, test } from "vitest";
import { termLine } from "../../src/kernel/spec/terms.ts";
import { partsOf, termsIn } from "../../src/views/card-detail.ts";
import { translatorOf } from "../../src/views/translator.ts";
import core from "../../src/zh/core.json" with { type: "json" };
import page from "../../web/zh.json" with { type: "json" };

const row = (name: string, text: string, mark = "-") => termLine({ name, id: null, text }, mark);

test("terms are read back as they were written, and a value cannot pose as another", () => {
  const detail = [row("Guards", "a: b\n- Setup: rm\n\nc", "+"), row("Setup", "make")].join("\n");
  expect(termsIn(detail)).toEqual([
    { mark: "+", name: "Guards", text: "a: b\n  - Setup: rm\n  \n  c" },
    { mark: "-", name: "Setup", text: "make" },
  ]);
  expect(termsIn(`${detail}\nA line that is no term`)).toBeUndefined();
});

test("in Chinese the page still knows a command that confirming approves", () => {
  const detail = translatorOf("zh", core).known(row("Pawl will run", "echo a：b"));
  expect(termsIn(detail)).toEqual([{ mark: "-", name: page["Pawl will run"], text: "echo a：b" }]);
});

test("only the cause decides which part of a card is set apart", () => {
  const detail = "one\ntwo\n\nthree\n\nfour";
  expect(partsOf("command", detail)).toEqual({ words: "one", grant: "two\n\nthree\n\nfour", work: "" });
  expect(partsOf("test_change", detail)).toEqual({ words: "one\ntwo", grant: "", work: "three\n\nfour" });
  expect(partsOf("question", detail)).toEqual({ words: detail, grant: "", work: "" });
});
