import fc from "fast-check";
import { expect, test } from "vitest";
import { chosenLanguage } from "../../src/kernel/language.ts";
import { quoted } from "../../src/kernel/text.ts";
import { TODO_STATUSES } from "../../src/kernel/todo.ts";
import { catalogueIn, translatorFor } from "../../src/operations/language.ts";
import { filled, HOLE, patternsOf, recognise } from "../../src/views/recognise.ts";

const catalogue = catalogueIn("src/zh");
const t = translatorFor({ PAWL_LANG: "zh" });
const SEEDED = { seed: 4, numRuns: Number(process.env.RUNS ?? 300) };
const entries = Object.entries(catalogue.known);
const marksOf = (chinese: string) =>
  [...chinese.matchAll(HOLE)].sort((a, b) => Number(a[1]) - Number(b[1])).map(([, , mark]) => mark);

/** Text made to be mistaken for Pawl's: its sentences, their parts, and what cuts or fills a template. */
const lookalike = fc
  .array(
    fc.oneof(
      fc.constantFrom(...entries.map(([english]) => filled(english, ['"a"', '"b"', '"c"', '"d"']))),
      fc.constantFrom(...entries.flatMap(([english]) => english.split(/\{\d+\}/))),
      fc.constantFrom('"', '" ', ". ", ".", "\n", "\n\n", " ", ": ", "{0}", "{1:own}", "$&", "$1", " or ", "中文"),
    ),
    { minLength: 1, maxLength: 6 },
  )
  .map((parts) => parts.join(""));

test("a template is looked up whole, and its values are put in as they are", () => {
  expect(t`Next: ${"The goal is paused. $& {0}"}`).toBe("下一步：The goal is paused. $& {0}");
  expect(t`Nobody wrote ${1} such sentence`).toBe("Nobody wrote 1 such sentence");
  expect(t`constructor`).toBe("constructor");
  expect([t.count(1, "gate waits", "gates wait"), t.count(2, "yak")]).toEqual(["1 个待决事项", "2 yaks"]);
});

test("every state and status has a label", () => {
  const states = ["paused", "blocked_health", "operator_gate", "waiting", "focus_wait", "throttled", "eligible"];
  for (const word of [...states, ...TODO_STATUSES]) expect(t.known(word)).not.toMatch(/[a-z]/);
});

test("every entry is recognised, and no other hides it", () => {
  const samples = { known: "", own: "", lines: "", first: "", quoted: '"Q"' };
  for (const [english, chinese] of entries) {
    const values = marksOf(chinese).map((mark, i) => samples[mark] ?? `V${i}`);
    const spoken = (word) => values.map((value) => value || word);
    expect.soft(t.known(filled(english, spoken("withdrawn")))).toBe(filled(chinese, spoken("已撤回")));
  }
});

test.each([
  [
    '3 attempts in a row failed. The last: It says done, but "sh check.sh" exited 1. Details: pawl turn show turn_1',
    '连续 3 次尝试失败。最后一次：声称已完成，但 "sh check.sh" 以退出码 1 结束。 详情：pawl turn show turn_1',
  ],
  [
    "It has failed 6 times in a row. Codex's service is failing: 503\nThe goal is paused.\nMeanwhile claude takes this goal's turns.",
    "已连续失败 6 次。Codex 的服务出现故障：503\nThe goal is paused.\n在此期间，由 claude 接手该目标的回合。",
  ],
  [
    'The work on "x" changes protected files. It deletes the test file a.test.js.\nThe agent says: "A todo is ready."\n\nA todo is ready.',
    '"x" 的工作修改了受保护的文件。这次修改删除了测试文件 a.test.js。\n智能体说："A todo is ready."\n\nA todo is ready.',
  ],
  [
    "It has waited for 7d. Its command: gh pr checks\nThe last poll exited 8.\npending",
    "已等待 7d。它的命令：gh pr checks\n最近一次轮询以退出码 8 结束。\npending",
  ],
  [
    "- Objective: x\n- Checks: a\n  - Scope: b\n- Scope: the whole project\n- Limits: 100 turns in 24h",
    "- 目标描述：x\n- 检查：a\n  - Scope: b\n- 范围：整个项目\n- 限额：每 24 小时 100 个回合",
  ],
  [
    "- Setup: a\n+ Setup: b\n  + Setup: c\n! Assumed, not said: guards",
    "- 准备命令：a\n+ 准备命令：b\n  + Setup: c\n! 未经你说明而假定的内容：guards",
  ],
  ['The model asks "Which?"', '模型问："Which?"'],
  ['The reviewer accepts it: "Yes."', '评审者认可："Yes."'],
  ["The claude host hit a rate limit and rests until T.", "宿主 claude 触发了速率限制，暂歇，直到 T。"],
  ["The window's quota is used up: 3 of 3 turns. It frees at T.", "本窗口的配额已用完：3/3 个回合。将于 T 恢复。"],
  ["A gate holds the goal: The goal is paused.", "目标受阻于待决事项：The goal is paused."],
  ["Nobody wrote this. The goal is paused.", "Nobody wrote this. The goal is paused."],
])("sentences are found inside one another: %s", (english, chinese) => {
  expect(t.known(english)).toBe(chinese);
});

/** Each puts someone's text where Pawl does, and gives back what must still be there. */
const PLACES: Record<string, (a: string, b: string) => string[]> = {
  command: (a, b) => [
    `An agent gave it as the check of ${quoted(a, 500)}. It would run with your rights:\n${b}`,
    quoted(a, 500),
    `\n${b}`,
  ],
  monitor: (a, b) => [
    `An agent gave it as the monitor ${quoted(a, 500)}. It would run in your project, with your rights:\n${b}`,
    quoted(a, 500),
    `\n${b}`,
  ],
  permission: (a, b) => [`A turn on "x" stopped after it was denied:\n${a}\nApproving allows:\n${b}`, a, b],
  expiry: (a, b) => [`It has waited for 7d. Its command: ${a}\nThe last poll exited 1.\n${b}`, a, b],
  "expiry after errors": (a, b) => [`Its last 5 polls failed. Its command: ${a}\nThe last poll exited 1.\n${b}`, a, b],
  proposal: (a, b) => [`Objective: ${a}\nChecks: ${b}\nLimits: compute 1`, a, b],
  diff: (a, b) => [`The work changes protected files.\nThe agent says: ${quoted(a, 500)}\n\n${b}`, quoted(a, 500), b],
  stuck: (a, b) => [
    `3 attempts in a row failed. The last: It says done, but ${quoted(a + b, 500)} exited 1. Details: pawl turn show t`,
    quoted(a + b, 500),
  ],
  output: (a, b) => [`The host exited 1.\n${a}${b}\nA run with another host needs no answer.`, a + b],
  "a bad value": (a, b) => [`--for ${quoted(a + b, 500)} is not valid. It must be one of a, b.`, quoted(a + b, 500)],
};

test.each(Object.keys(PLACES))("text that looks like Pawl's survives in: %s", (place) => {
  fc.assert(
    fc.property(lookalike, lookalike, (a, b) => {
      const [english, ...theirs] = PLACES[place](a, b);
      for (const text of theirs) expect(t.known(english)).toContain(text);
    }),
    SEEDED,
  );
});

test("text that looks like Pawl's survives in every hole for quoted or free text", () => {
  const isTheirs = (mark) => mark === undefined || mark === "quoted";
  const open = entries.filter(([, chinese]) => marksOf(chinese).some((mark) => mark === "quoted"));
  const free = entries.filter(([english]) => /^\D.*: \{0\}$/.test(english) && !english.startsWith("{"));
  fc.assert(
    fc.property(fc.constantFrom(...open, ...free), lookalike, ([english, chinese], given) => {
      // As `termLine` does it.
      const text = english.startsWith("- ") ? given.replaceAll("\n", "\n  ") : given;
      const marks = marksOf(chinese);
      const values = marks.map((mark) =>
        mark === "quoted" ? quoted(text, 2_000) : mark === undefined && marks.length === 1 ? `x${text}` : "done",
      );
      for (const value of values.filter((value, i) => isTheirs(marks[i]) && value !== "done"))
        expect(t.known(filled(english, values))).toContain(value);
    }),
    { ...SEEDED, numRuns: SEEDED.numRuns * 10 },
  );
});

test("the work is bounded however long and repetitive the text is", () => {
  const pieces = [". ", '" ', ": ", " until ", "A repair did not help. ", "See: pawl ", ", or none", " Its command: "];
  const ends = ["", ".", " --help", '"', " Details: pawl turn show t"];
  let looks = 0;
  const counted = patternsOf(catalogue.known).map((pattern) => ({
    ...pattern,
    marks: new Proxy(pattern.marks, {
      get(marks, hole: string) {
        looks += 1;
        return marks[hole];
      },
    }),
  }));
  const repeated = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(repeated, fc.constantFrom(...ends), (parts, end) => {
      looks = 0;
      recognise(counted, " 或 ", "".padEnd(30_000, parts.join("")) + end);
      expect(looks).toBeLessThan(50_000);
    }),
    { ...SEEDED, numRuns: 100 },
  );
});

test.each([
  [{}, undefined, "en"],
  [{ LANG: "zh_CN.UTF-8" }, undefined, "zh"],
  [{ LANG: "zh_CN.UTF-8", LC_MESSAGES: "fr_FR" }, undefined, "en"],
  [{ LC_MESSAGES: "zh_CN", LC_ALL: "C" }, undefined, "en"],
  [{ LANG: "en_US", LC_MESSAGES: "zh_SG", LC_ALL: "" }, undefined, "zh"],
  [{ LANG: "en_US", LANGUAGE: "fr:zh_CN:en" }, undefined, "zh"],
  [{ LANG: "C.UTF-8", LANGUAGE: "zh_CN" }, undefined, "en"],
  [{ LC_ALL: "zh_CN" }, "en", "en"],
  [{ PAWL_LANG: "en" }, "zh", "en"],
  [{ PAWL_LANG: "zhuang" }, undefined, "en"],
  [{ PAWL_LANG: "fr" }, "zh", "zh"],
])("%j with the setting %s chooses %s", (env, setting, language) => {
  expect(chosenLanguage(env, setting)).toBe(language);
});
