import { expect, test } from "vitest";
import { briefOf, readAnswer } from "../../src/capabilities/content/briefs.ts";
import { stateOf } from "../../src/capabilities/content/panels.ts";
import { newPiece } from "../../src/capabilities/content/piece.ts";
import { edited, retermed } from "../../src/capabilities/content/revise.ts";
import { hear, step } from "../../src/capabilities/content/step.ts";

const FACT = "Imports are 3 times faster.";
const NOTES = { id: "S1", name: "notes.md", url: null, text: `# Notes\n${FACT}`, isSkipped: false };
const PAGE = { id: "S2", name: "http://site/a", url: "http://site/a", text: null, isSkipped: false };
const TERMS = {
  ...{ sources: [NOTES], reviewers: [{ name: "codex", command: null }], maxDrafts: 2, maxLength: 100 },
  to: { send: { via: "command", command: "post" }, read: { via: "command", command: "read" } },
};

/** A piece, and the last thing that it proposed. `secret` is a word that the leak check finds. */
async function desk(terms = {}) {
  const blank = { ended: [], heard: [], readings: [], results: [], effects: [], now: 1 };
  const self = {
    data: newPiece("request", structuredClone({ ...TERMS, ...terms })),
    next: {},
    secret: "hunter2",
    view: (more = {}) => ({ ...blank, goal: { id: "g", objective: "Announce" }, data: self.data, ...more }),
    take(next) {
      self.next = next;
      self.data = JSON.parse(JSON.stringify(next.data));
      return next;
    },
    step: async (more = {}) => self.take(await step(self.view(more), { leaks })),
    end: (outcome, { data } = self.next.errands[0]) => self.step({ ended: [{ data, outcome }] }),
    say: (said) => self.end({ accepted: true, said }),
    draft: (text = FACT) => self.say({ text }),
    review: (quote = FACT, problems = []) => self.say({ claims: [{ claim: FACT, source: "S9", quote }], problems }),
    hear: (answer, subject = self.data.awaits.subject) => self.take(hear(self.view({ heard: [{ subject, answer }] }))),
    answer: (...heard) => self.hear(...heard) && self.step(),
    resultOf: (status, more = {}) => ({ subject: self.data.awaits.subject, status, words: null, ...more }),
    result: (status, more = {}) => self.step({ results: [self.resultOf(status, more)] }),
    read: (status, output) => self.step({ readings: [{ subject: self.data.awaits.subject, status, output }] }),
    choices: () => self.next.gates[0].options.map(({ value }) => value),
    brief: () => JSON.stringify(briefOf(self.next.errands[0].data, self.data).sections),
  };
  const leaks = async (text) => (text.includes(self.secret) ? [{ line: 1, rule: "pattern 1" }] : []);
  await self.step();
  return self;
}

async function offered(terms = {}) {
  const piece = await desk(terms);
  await piece.draft();
  await piece.review();
  return piece;
}

const titleOf = (next) => (next.errands ?? next.gates ?? next.effects ?? next.monitors)[0].title;
const at = (stage) => ({ effects: [{ stage }] });

test("each reviewer must pass a draft before it is offered, and a publication is proof at every later step", async () => {
  const piece = await desk({ reviewers: [{ name: "codex" }, { name: "gemini" }] });
  expect((await piece.draft()).errands[0].host.name).toBe("codex");
  expect((await piece.review()).errands[0].host.name).toBe("gemini");
  expect((await piece.review()).effects[0].call).toEqual({ via: "command", command: "post", input: `${FACT}\n` });
  expect(piece.data.draft.claims).toMatchObject([{ source: "S1", isBacked: true }]);
  expect((await piece.step(at("approved"))).effects).toBeUndefined();
  await piece.result("done");
  expect(await piece.step()).toMatchObject({ proof: { by: "rule" } });
  expect(() => edited(piece.view(), "Other", "owner")).toThrow("is published");
});

test("an invented quote costs one more review, then a draft, and the drafts end at a gate", async () => {
  const piece = await desk();
  await piece.draft();
  expect(titleOf(await piece.review("Imports are ten times faster."))).toBe("Review version 1");
  expect(piece.brief()).toContain("ten times");
  expect(titleOf(await piece.review("Imports are ten times faster."))).toBe("Draft version 2");
  expect(piece.brief()).toContain(`No source bears out: ${FACT}`);
  await piece.draft("Imports are 40 times faster.");
  expect((await piece.review(FACT, ["It overstates."])).waits).toContain("has not passed");
  expect((await piece.step()).waits).toContain("has not passed");
  expect((await piece.answer("offer")).effects[0].detail).toMatch(/NOT passed.*overstates.*in no source: 40\n/s);
});

test.each([
  ["The password is hunter2.", "something private"],
  ["The key is [masked].", "or its mask"],
  ["Use token=a1b2c3d4e5f6 there.", "a secret"],
  ["Fast\u{e0041}.", "hidden character"],
  ["x".repeat(101), "101 characters"],
])("the draft %j is never reviewed or offered", async (text, fault) => {
  const piece = await desk();
  expect(titleOf(await piece.draft(text))).toBe("Draft version 2");
  expect((await piece.draft(text)).gates[0].detail).toContain(fault);
  expect(piece.choices()).toEqual(["redraft", "recheck"]);
  expect(titleOf(await piece.answer("recheck"))).toContain("cannot be published");
});

test("what becomes a leak after approval voids it, unless it is already being sent", async () => {
  const piece = await offered();
  const { subject } = piece.data.awaits;
  piece.secret = "Imports";
  expect((await piece.step(at("sending"))).withdrawn).toEqual([]);
  expect((await piece.step(at("approved"))).withdrawn).toEqual([subject]);
});

test("words on the card guide every later draft and review", async () => {
  const piece = await offered({ maxDrafts: 1 });
  await piece.result("rejected", { words: "Be warmer" });
  expect(piece.brief()).toContain("Be warmer");
  await piece.draft();
  expect(piece.brief()).toContain("Be warmer");
});

test("an edit voids the approval, outdates a review under way, and is not written over", async () => {
  const piece = await offered();
  const { subject } = piece.data.awaits;
  expect(edited(piece.view(at("approved")), FACT, "agent")).toBeUndefined();
  const results = [piece.resultOf("rejected", { words: "Be warmer" })];
  expect(edited(piece.view({ results }), "First", "agent").data.guidance).toEqual(["Be warmer"]);
  expect(piece.take(edited(piece.view(at("approved")), "First", "agent")).withdrawn).toEqual([subject]);
  const [old] = (await piece.step()).errands;
  expect(piece.take(edited(piece.view(), "Second", "owner")).dropped).toEqual(old.subjects);
  const passed = { accepted: true, said: { claims: [{ claim: FACT, quote: FACT }], problems: [] } };
  expect(titleOf(await piece.end(passed, old))).toBe("Review version 3");
  expect(titleOf(await piece.review(""))).toContain("has not passed");
});

test("nothing is changed while the text may be out, until the owner says that it is not", async () => {
  const piece = await offered();
  const elsewhere = { ...TERMS, to: { ...TERMS.to, send: { via: "command", command: "other" } } };
  const expectRefused = (view) => {
    expect(stateOf(view)).toBe("maybe_published");
    expect(() => edited(view, "Other", "owner")).toThrow("may already have been sent");
    expect(() => retermed(view, elsewhere)).toThrow("may already have been sent");
    expect(retermed(view, { ...TERMS, sources: [{ ...NOTES, text: "Appended to" }] })).toBeUndefined();
  };
  for (const stage of ["sending", "sent", "unsure", "doubted"]) expectRefused(piece.view(at(stage)));
  expectRefused(piece.view({ results: [piece.resultOf("abandoned")] }));
  expect((await piece.result("abandoned")).gates[0].holds).toBe("goal");
  expectRefused(piece.view());
  piece.hear("unpublished");
  piece.take(retermed(piece.view(), elsewhere));
  expect((await piece.step()).effects[0].call.command).toBe("other");
  await piece.result("abandoned");
  expect((await piece.answer("published")).proof.by).toBe("owner");
});

test("a source that has changed is pinned anew, and the text is reviewed against it", async () => {
  const piece = await offered();
  expect(retermed(piece.view(), TERMS)).toBeUndefined();
  piece.take(retermed(piece.view(), { ...TERMS, sources: [{ ...NOTES, text: "Imports are slower." }] }));
  expect(titleOf(await piece.step())).toBe("Review version 1");
  expect(piece.brief()).toContain("slower");
});

test("an answer that is taken back takes back the offer that it led to", async () => {
  const piece = await desk();
  await piece.draft();
  const [{ subject }] = (await piece.end(null)).gates;
  const [offer] = (await piece.answer("offer")).effects;
  const undone = piece.hear(null, subject);
  expect(undone).toMatchObject({ withdrawn: [offer.subject], waits: "No review came. What now?" });
  expect(titleOf(await piece.answer("Say less"))).toBe("Draft version 2");
  await piece.draft();
  expect(piece.hear(null, subject).withdrawn).toEqual([subject]);
});

test("a failed turn, a rejection and a refusal each have a way on", async () => {
  const piece = await desk();
  expect((await piece.end({ accepted: false, reason: "It timed out." })).gates[0].detail).toContain("timed out");
  expect(piece.choices()).toEqual(["redraft"]);
  await piece.answer("redraft");
  await piece.draft();
  await piece.review();
  for (const status of ["rejected", "failed"]) {
    expect((await piece.result(status)).effects).toBeUndefined();
    expect(titleOf(await piece.answer("offer"))).toBe("Publish version 1 of this text?");
  }
});

test("a page that fails, is empty or is too long is asked about, and may be left out if it is not the last", async () => {
  const piece = await desk({ sources: [NOTES, PAGE] });
  for (const [status, output, why] of [
    ["failed", "HTTP 404", "HTTP 404"],
    ["stopped", "", "was stopped"],
    ["ok", " ", "no text"],
    ["ok", "字".repeat(70_000), "over 200000 bytes"],
  ]) {
    expect((await piece.read(status, output)).gates[0].detail).toContain(why);
    expect(titleOf(await piece.answer("retry"))).toBe("Fetch http://site/a");
  }
  const [{ subject }] = (await piece.read("failed", "")).gates;
  expect(titleOf(await piece.answer("skip"))).toBe("Draft version 1");
  expect(titleOf(await piece.answer("retry", subject))).toBe("Fetch http://site/a");

  const alone = await desk({ sources: [PAGE] });
  await alone.read("failed", "");
  expect(alone.choices()).toEqual(["retry"]);
});

test.each([
  ["draft", null, "needs text"],
  ["draft", { text: "x".repeat(20_001) }, "over 20000"],
  ["review", { pass: true }, "needs claims"],
  ["review", { claims: [], problems: [] }, "no claim"],
  ["review", { claims: [null] }, "needs a claim"],
  ["review", { claims: [], problems: [{ what: "Wrong" }] }, "list of strings"],
])("a %s's answer of the wrong shape is refused (%#)", (kind, said, fault) => {
  expect(readAnswer({ kind }, said).fault).toContain(fault);
});
