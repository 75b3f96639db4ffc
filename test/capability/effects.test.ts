import assert from "node:assert/strict";
import fc from "fast-check";
import { expect, test } from "vitest";
import { bothCalls, isFound } from "../../src/kernel/capability/call.ts";
import { isEffectDue, isStepDue } from "../../src/kernel/capability/capability.ts";
import { markOf, outsideOf } from "../../src/kernel/capability/outside.ts";
import { HOUR } from "../../src/kernel/duration.ts";
import { answerGate } from "../../src/kernel/transitions/answers.ts";
import {
  distrustEffects,
  recordEffectCall,
  releaseEffect,
  takeDueEffect,
} from "../../src/kernel/transitions/effects.ts";
import { cancelGoal, pause, resume } from "../../src/kernel/transitions/goals.ts";
import { engage, takeProposals } from "../../src/kernel/transitions/proposals.ts";
import { takeDefaults } from "../../src/kernel/transitions/questions.ts";
import { undoGate } from "../../src/kernel/transitions/undo.ts";
import { catalogueIn } from "../../src/operations/language.ts";
import { patternsOf, recognise } from "../../src/views/recognise.ts";
import { Bench } from "../kernel/bench.ts";

const post = (text, more = {}) => ({
  ...{ subject: "post", title: "Post?", shown: text },
  ...{ call: { via: "command", command: "post", input: text }, readBack: { call: { via: "command" } }, ...more },
});

/** A goal whose capability has proposed one effect, driven as a runner drives it. */
class Outbox extends Bench {
  unset = [];

  constructor(text = "one", more = {}) {
    super();
    this.write((state) => engage(state, { name: "poster", criterion: "It is posted", leads: true, data: null }));
    this.step({ effects: [post(text, more)] });
  }

  get effect() {
    return outsideOf(this.goal).effects[0];
  }

  get results() {
    return outsideOf(this.goal).results;
  }

  /** What a step would be made from now. */
  seen() {
    const step = { readings: 0, results: this.results.length, mark: markOf(this.goal) };
    return { revision: this.goal.capability.revision, tree: null, ended: [], heard: [], runs: [], step };
  }

  step = (proposals = {}, seen = this.seen()) =>
    this.write((state) => takeProposals(state, seen, { monitors: [], effects: [], waits: "Nothing", ...proposals }));

  take = () =>
    structuredClone(
      this.write((state) =>
        isEffectDue(state.countedGoal(), state.now)
          ? takeDueEffect(state, { machine: "here", pid: 1, started: "" }, (name) => !this.unset.includes(name))
          : undefined,
      ),
    );

  /** Waits for the next call, and takes it. */
  next() {
    this.now = Math.max(this.now, this.effect?.nextAt ?? 0);
    if (isStepDue(this.goal)) this.step();
    return this.take();
  }

  record = (taken, status, isThere = false, more = {}) =>
    this.write((state) => recordEffectCall(state, taken, status && { status, output: status, ...more }, isThere));

  /** Answers the next call, and gives the stage that it was made in. */
  call(status, isThere = false, more = {}) {
    const taken = this.next();
    this.record(taken, status, isThere, more);
    return taken.stage;
  }

  /** Approves, and finds nothing beforehand. The next call sends. */
  ready() {
    this.answer("approve");
    this.call("ok");
    return this;
  }
}

test("an effect waits for approval and its capability's last look, and is then looked for, sent and read back", () => {
  const box = new Outbox();
  expect(box.next()).toBeUndefined();
  const before = box.seen();
  box.answer("approve");
  expect(box.step({}, before)).toBe(false);
  expect(box.take()).toBeUndefined();
  expect([box.call("ok"), box.call("ok"), box.call("ok", true)]).toEqual(["approved", "sending", "sent"]);
  expect(box.results).toMatchObject([{ status: "done", byOwner: false, calls: 3 }]);
});

test("words refuse it and reach the capability, even words that agree", () => {
  const box = new Outbox();
  expect(() => box.answer("yes")).toThrow("does not answer");
  box.answer("approve, but shorter");
  expect(box.results).toMatchObject([{ status: "rejected", words: "approve, but shorter" }]);
});

test("no policy, standing answer or undo applies to either of its cards", () => {
  const box = new Outbox();
  for (const [cause, answer] of Object.entries({ effect: "approve", doubt: "happened" })) {
    box.write((state) => takeDefaults(state, "any_default"));
    expect(box.openGates()).toMatchObject([{ cause, stakes: "high", default: null }]);
    const [{ id }] = box.openGates();
    expect(() => box.write((state) => answerGate(state, id, answer, true))).toThrow("only once");
    box.answer(answer);
    expect(() => box.write((state) => undoGate(state, id))).toThrow(expect.objectContaining({ code: "not_undoable" }));
    if (cause === "effect") for (const status of ["ok", "unknown", "ok"]) box.call(status);
  }
  expect(box.results).toMatchObject([{ status: "done", byOwner: true }]);
});

test("other content voids an approval and the same content keeps it, until it is being sent", () => {
  const box = new Outbox().ready();
  box.step({ effects: [post("one")] });
  expect(box.effect.stage).toBe("approved");
  box.step({ effects: [post("two")] });
  expect([box.effect.stage, box.results[0].status, box.next()]).toEqual(["asking", "void", undefined]);

  const before = box.ready().seen();
  box.next();
  expect(box.step({ withdrawn: ["post"] }, before)).toBe(false);
  box.step({ withdrawn: ["post"], effects: [post("three")] });
  expect(box.effect).toMatchObject({ stage: "sending", call: { input: "two" } });
});

test("a second runner gets no call while the first has one, and a late reply no longer counts", () => {
  const box = new Outbox().ready();
  const sending = box.next();
  expect(box.take()).toBeUndefined();
  const reading = box.next();
  box.record(sending, "away");
  expect([reading.stage, box.effect.stage]).toEqual(["unsure", "unsure"]);
  box.record(reading, "ok", true);
  expect(box.results[0].status).toBe("done");
});

test("a service that is away is waited for, longer each time or as it asks", () => {
  const box = new Outbox().ready();
  const waits = [{}, {}, {}, { retryAt: box.now + HOUR }].map((more) => {
    expect(box.call("away", false, more)).toBe("sending");
    return box.effect.nextAt - box.now;
  });
  expect(waits).toEqual([1_000, 2_000, 4_000, HOUR - 7_000]);
  box.write((state) => releaseEffect(state, box.effect));
  box.record(box.next(), null);
  expect(box.effect).toMatchObject({ stage: "unsure", sent: null });
});

test.each([
  ["is not found after an error", false, ["unknown", "ok"], false],
  ["is accepted and never shows", false, ["ok", "ok", "ok", "ok", "ok"], false],
  ["is found after an error, but was there before", true, ["unknown", "ok"], true],
])("the owner is asked about one that %s", (_, wasThere, replies, isThere) => {
  const box = new Outbox();
  box.answer("approve");
  box.call("ok", wasThere);
  expect(replies.map((status) => box.call(status, isThere)).lastIndexOf("sending")).toBe(0);
  expect([box.causes(), box.next()]).toEqual([["doubt"], undefined]);
  box.answer("check");
  expect(box.call("failed")).toBe("unsure");
  box.answer("again");
  expect(box.call("failed")).toBe("sending");
  expect(box.results[0].status).toBe("failed");
});

test("a repeatable one is sent again unasked, but not for ever", () => {
  const box = new Outbox("one", { repeatable: true });
  box.answer("approve");
  const stages = Array.from({ length: 8 }, () => box.call("unknown"));
  expect(stages.filter((stage) => stage === "sending")).toHaveLength(4);
  expect(box.causes()).toEqual(["doubt"]);
});

test("nothing is sent that its calls would not let be read back", () => {
  const box = new Outbox("one", { mostCalls: 2 }).ready();
  expect([box.next(), box.results[0].status]).toEqual([undefined, "failed"]);
});

test("a goal that is paused or cancelled between two calls sends nothing", () => {
  const [paused, cancelled, late] = [1, 2, 3].map(() => new Outbox().ready());
  paused.write(pause);
  cancelled.write(cancelGoal);
  expect([paused.take(), cancelled.take(), cancelled.results[0].status]).toEqual([undefined, undefined, "void"]);
  paused.write(resume);
  expect(paused.take().stage).toBe("sending");
  late.next();
  late.write(cancelGoal);
  expect(late.results[0].status).toBe("abandoned");
});

test("a card spells out what cannot be seen, and says where it masks", () => {
  const detailOf = (text) => new Outbox(text).openGates()[0].detail.replace(/^Approving.*\n/, "");
  expect(detailOf("Grüße,\u00a0你好\u3000!")).toBe("\nGrüße,\u00a0你好\u3000!");
  expect(detailOf("a\u200bb\u{e0041}\u202ec\r\u2800")).toMatch(
    /^Characters that cannot be seen.*\n\na\\u\{200b\}b\\u\{e0041\}\\u202ec\\u000d\\u\{2800\}$/,
  );
  expect(detailOf(`key: ghp_${"a1".repeat(18)}`)).toMatch(/^What looks like a secret is masked here/);
});

test("in Chinese, either card has Pawl's words translated and the calls as they are", () => {
  const { known } = catalogueIn("src/zh");
  const call = "$ post\n\nDo not send it";
  const box = new Outbox(bothCalls(call, "$ read"), { call: { via: "command", credentials: ["DOOR"] } });
  const said = () => recognise(patternsOf(known), "", box.openGates()[0].detail).split("\n\n随后这样回读：\n");
  const words = expect.stringMatching(/^(Pawl )?[^a-z]+\n它会使用 DOOR 中的凭据。\n\n\$ post\n\nDo not send it$/);
  expect(said()).toEqual([words, "$ read"]);
  box.ready().call("unknown", false, { output: "" });
  box.call("ok", false, { output: "" });
  expect(said()).toEqual([words, "$ read"]);
});

test.each(["SEND", "READ"])("while the credential %s is not set, nothing is called, counted or logged", (name) => {
  const [call, read] = ["SEND", "READ"].map((each) => ({ via: "command", credentials: [each] }));
  const box = new Outbox("one", { call, readBack: { call: read }, repeatable: true });
  expect(box.goal.capability.credentials).toEqual(["SEND", "READ"]);
  box.answer("approve");
  box.step({ waits: undefined });
  box.unset = [name];
  const events = box.goal.seq.event;
  expect([box.next(), box.next(), box.effect.calls, box.goal.seq.event]).toEqual([undefined, undefined, 0, events]);
  expect(box.mayRun()).toMatchObject({ state: "blocked_health", reason: expect.stringContaining(name) });
  box.unset = [];
  expect(box.call("ok")).toBe("sending");
  box.unset = ["SEND"];
  box.call("ok", true);
  expect(box.results).toMatchObject([{ status: "done", calls: 2 }]);
});

test("a capability that cancels keeps its data, proposes nothing more, and sends nothing that was approved", () => {
  const box = new Outbox().ready();
  box.step({ cancel: true, data: "last", effects: [post("two", { subject: "other" })] });
  expect([box.goal.status, box.goal.capability.data, box.openGates(), box.take()]).toEqual([
    "cancelled",
    "last",
    [],
    undefined,
  ]);
  expect(box.results).toMatchObject([{ subject: "post", status: "void" }]);
});

test("a text is found across line breaks and inside JSON, and only in an answer that is ok", () => {
  const found = (output, status = "ok") => isFound({ expect: 'Say "hi"\nnow' }, { status, output });
  expect([found('Say\n"hi" now!'), found(JSON.stringify([{ body: 'Say "hi"\nnow' }]))]).toEqual([true, true]);
  expect([found('Say "hi"'), found('Say "hi" now', "unknown")]).toEqual([false, false]);
});

const move = fc.oneof(
  { weight: 8, arbitrary: fc.tuple(fc.constant("take")) },
  {
    weight: 8,
    arbitrary: fc.tuple(
      fc.constant("reply"),
      fc.constantFrom("ok", "ok", "unknown", "away", "failed", null),
      fc.constantFrom(false, false, true),
      fc.nat(3),
    ),
  },
  { weight: 6, arbitrary: fc.tuple(fc.constant("answer"), fc.constantFrom(0, 0, 0, 1, 2, 2, 3)) },
  { weight: 2, arbitrary: fc.tuple(fc.constant("edit"), fc.constantFrom("one", "two"), fc.boolean()) },
  { weight: 3, arbitrary: fc.tuple(fc.constantFrom("crash", "wait", "wait", "look", "import", "pause")) },
);

test("under any mix of replies, crashes, edits and answers, each sending uses up the owner's leave for that content", () => {
  const met = { sendings: 0, agains: 0, late: 0 };
  const play = (moves) => {
    const box = new Outbox();
    /** The content that the owner has given leave to send once. It is known only from the cards. */
    let leave: string | null = null;
    let earlier = box.seen();
    const flying = [];
    const acts = {
      take() {
        if (isStepDue(box.goal)) box.step();
        const taken = box.take();
        if (taken) flying.unshift(taken);
        if (taken?.stage !== "sending") return;
        assert.equal(leave, taken.call.input);
        assert.notEqual(box.goal.quota.compute, 0);
        leave = null;
        met.sendings += 1;
      },
      reply(status, isThere, which) {
        const [taken] = flying.splice(which % flying.length, 1);
        if (!taken) return;
        const isLive = box.effect?.stage === "sending" && box.effect.calls === taken.calls;
        // Only the service's word that it did nothing gives the leave back.
        if (isLive && box.effect.gate === taken.gate && status === "away") leave = taken.call.input;
        if (taken.stage === "sending" && !isLive) met.late += 1;
        box.record(taken, status, isThere);
      },
      answer(which) {
        const [gate] = box.openGates();
        if (!gate) return;
        const { value } = gate.options[which % gate.options.length];
        box.answer(value);
        if (value === "approve" || value === "again") leave = /\b(one|two)\b/.exec(gate.detail)[0];
        if (value === "again") met.agains += 1;
      },
      edit(text, isStale) {
        const isTaken = box.step({ effects: [post(text)] }, isStale ? earlier : box.seen());
        if (isTaken && text !== leave) leave = null;
      },
      look: () => (earlier = box.seen()),
      crash: () => box.effect && box.write((state) => releaseEffect(state, box.effect)),
      wait: () => (box.now += HOUR),
      pause: () => box.write(box.goal.quota.compute === 0 ? resume : pause),
      import() {
        box.write(distrustEffects);
        leave = null;
      },
    };
    for (const [name, ...args] of moves) {
      acts[name](...args);
      const asks = { asking: ["effect"], doubted: ["doubt"] }[box.effect?.stage] ?? [];
      assert.deepEqual(box.causes(), asks);
    }
  };
  fc.assert(fc.property(fc.array(move, { minLength: 40, maxLength: 60 }), play), { seed: 9, numRuns: 200 });
  expect(Math.min(...Object.values(met))).toBeGreaterThan(10);
});
