import { bothCalls, type Call, type Reply, revealed } from "../capability/call.ts";
import {
  backedOff,
  dueEffect,
  type Effect,
  type EffectResult,
  type EffectStage,
  type Holder,
  isUnsent,
  outsideOf,
  ownOutside,
  type ProposedEffect,
} from "../capability/outside.ts";
import type { Gate } from "../gate.ts";
import type { GoalState } from "../goal-state.ts";
import { secretSpans } from "../leaks/secrets.ts";
import { PATIENCE, SIZE } from "../limits.ts";
import { clip } from "../text.ts";
import type { Todo } from "../todo.ts";
import { openGates, raiseFirst, withdraw } from "./gates.ts";
import { options } from "./own-gates.ts";
import { isUncalled, uncalled } from "./watches.ts";

/** An effect with its calls in words, which only their providers can give. */
export type ShownEffect = ProposedEffect & Pick<Effect, "shown">;

/** Looking beforehand, sending and reading back. */
const CALLS_PER_SENDING = 3;

function contentOf({ call, readBack, repeatable = false }: ProposedEffect): string {
  return JSON.stringify([call, readBack, repeatable]);
}

function withdrawGates(state: GoalState, { subject }: Effect, why: string): void {
  const own = openGates(state, ["effect", "doubt"]).filter((gate) => gate.subject === subject);
  withdraw(state, own, why);
}

function end(state: GoalState, effect: Effect, status: EffectResult["status"], more: Partial<EffectResult> = {}): void {
  const outside = ownOutside(state.goal);
  const { subject, sent, read, gate, calls } = effect;
  outside.effects = outside.effects.filter((other) => other.subject !== subject);
  outside.results.push({ subject, status, byOwner: false, words: null, sent, read, gate, calls, ...more });
  state.emit(`effect.${status}`, { subject, gate });
}

/** Proposals that were made before an effect could be sent, or could no longer be changed, must be made again. */
function outdateProposals({ goal }: GoalState): void {
  if (goal.capability) goal.capability.revision += 1;
}

function credentialsOf(...calls: Call[]): string[] {
  return [...new Set(calls.flatMap(({ credentials = [] }) => credentials))];
}

/** Pawl's own words come first, and say so wherever it cannot show a call just as it would be made. */
function cardDetail(lead: string, { call, readBack, shown }: ShownEffect, words: readonly string[]): string {
  const [visible, credentials] = [revealed(shown), credentialsOf(call, readBack.call)];
  const head = [
    lead,
    ...(credentials.length === 0 ? [] : [`It uses the credentials in ${credentials.join(", ")}.`]),
    ...(visible === shown ? [] : ["Characters that cannot be seen are written as their codes, and sent as they are."]),
    ...(secretSpans(shown).length === 0
      ? []
      : ["What looks like a secret is masked here, and would be sent unmasked."]),
    ...words,
  ];
  return `${revealed(head.join("\n"))}\n\n${visible}`;
}

/** Its capability has a last look at an approved effect, in which it can find that the content has changed. */
function move(state: GoalState, effect: Effect, stage: EffectStage): void {
  Object.assign(effect, { stage, nextAt: state.now, tries: 0, holder: null });
  if (stage === "approved") {
    ownOutside(state.goal).stepped = null;
    outdateProposals(state);
  }
  state.emit(`effect.${stage}`, { subject: effect.subject, gate: effect.gate });
}

/** What may have been sent cannot be taken back, and stays until it is known how it went. */
export function withdrawEffects(state: GoalState, subjects: readonly string[], why = "Its reason had gone."): void {
  for (const effect of outsideOf(state.goal).effects.filter(
    (each) => subjects.includes(each.subject) && isUnsent(each),
  )) {
    withdrawGates(state, effect, why);
    end(state, effect, "void");
  }
}

/** The goal has ended, and nothing more is sent or read back. */
export function endEffects(state: GoalState): void {
  for (const effect of outsideOf(state.goal).effects) end(state, effect, isUnsent(effect) ? "void" : "abandoned");
}

export function proposeEffect(state: GoalState, proposed: ShownEffect): void {
  const { subject, title, detail } = proposed;
  const live = outsideOf(state.goal).effects.find((effect) => effect.subject === subject);
  if (live && (!isUnsent(live) || contentOf(live) === contentOf(proposed))) return;
  withdrawEffects(state, [subject], "Its content has changed since.");
  const asking = {
    ...{ title: clip(title, SIZE.title), kind: "publish" },
    detail: cardDetail("Approving allows the call below, and no other.", proposed, detail ? [detail] : []),
    options: options({ approve: "Send exactly this, once", reject: "Do not send it" }),
  };
  const gate = raiseFirst(state, subject, { cause: "effect", ...asking }, "nothing").id;
  const unsent = { stage: "asking", wasThere: null, holder: null, nextAt: 0, tries: 0, calls: 0 } as const;
  ownOutside(state.goal).effects.push({ ...proposed, ...unsent, gate, sent: null, read: null });
}

function effectOf({ goal }: GoalState, { subject }: Gate, stage: EffectStage): Effect[] {
  return outsideOf(goal).effects.filter((effect) => effect.subject === subject && effect.stage === stage);
}

/** Only the option approves. Words are a refusal with a reason. */
export function answerEffect(state: GoalState, answer: string, _todos: Todo[], gate: Gate): void {
  for (const effect of effectOf(state, gate, "asking").filter((each) => each.gate === gate.id)) {
    if (answer === "approve") move(state, effect, "approved");
    else end(state, effect, "rejected", { words: answer === "reject" ? null : answer });
  }
}

function doubt(state: GoalState, effect: Effect): void {
  const { subject, title, sent, read } = effect;
  const why =
    effect.stage === "sent"
      ? "It was sent and accepted, but reading back does not find it."
      : "Pawl cannot tell whether it was sent, and will not send it again unasked.";
  const said = [sent?.output, read?.output].flatMap((output) =>
    output?.trim() ? clip(output.trim(), SIZE.title) : [],
  );
  const choices = options({
    happened: "It has happened. Go on",
    check: "Read it back once more",
    again: "It has not happened. Send it again",
    abandon: "Leave it as it is",
  });
  const asking = {
    title: clip(`Has this happened? ${title}`, SIZE.title),
    detail: cardDetail(why, effect, said),
  };
  move(state, effect, "doubted");
  raiseFirst(state, subject, { cause: "doubt", kind: "publish", options: choices, ...asking }, "nothing");
}

export function answerDoubt(state: GoalState, answer: string, _todos: Todo[], gate: Gate): void {
  for (const effect of effectOf(state, gate, "doubted")) {
    if (answer === "happened") end(state, effect, "done", { byOwner: true });
    else if (answer === "abandon") end(state, effect, "abandoned");
    else {
      if (effect.mostCalls !== undefined)
        effect.mostCalls = Math.max(effect.mostCalls, effect.calls + CALLS_PER_SENDING);
      move(state, effect, answer === "again" ? "approved" : "unsure");
    }
  }
}

/** Frees an effect whose holder has died or is overdue. A late reply then finds that it no longer counts. */
export function releaseEffect(state: GoalState, { subject, calls }: Effect): void {
  const effect = outsideOf(state.goal).effects.find((each) => each.subject === subject);
  if (!effect?.holder || effect.calls !== calls) return;
  Object.assign(effect, { holder: null, nextAt: state.now });
  if (effect.stage === "sending") move(state, effect, "unsure");
}

/** Another store may have sent what an export brought, and its approvals were given there. */
export function distrustEffects(state: GoalState): void {
  for (const effect of outsideOf(state.goal).effects) {
    withdrawGates(state, effect, "It came from another store, which may have sent it.");
    const [call = "", readBack = ""] = [effect.call, effect.readBack].map((each) => JSON.stringify(each, null, 2));
    Object.assign(effect, { repeatable: false, shown: bothCalls(call, readBack) });
    move(state, effect, "unsure");
  }
}

/** Takes the next call of an effect: `call` if it comes back `sending`, and else `readBack`. */
export function takeDueEffect(state: GoalState, holder: Holder, isSet: (name: string) => boolean): Effect | undefined {
  const effect = dueEffect(state.goal, state.now);
  // A pause may come between two calls, after the runner has last asked whether the goal may run.
  if (!effect || state.goal.quota.compute === 0) return undefined;
  releaseEffect(state, effect);
  const isToSend = effect.stage === "approved";
  // Nothing is sent that could not then be read back.
  const unset = credentialsOf(...(isToSend ? [effect.call] : []), effect.readBack.call).filter((name) => !isSet(name));
  if (unset.length > 0) {
    // The next run may have the variable, and must find the effect due.
    Object.assign(effect, { read: uncalled(unset), nextAt: state.now + PATIENCE.backOffMs });
    return undefined;
  }
  if (effect.read && isUncalled(effect.read)) effect.read = null;
  if (effect.calls + (isToSend ? 2 : 1) > (effect.mostCalls ?? Number.POSITIVE_INFINITY)) {
    if (isToSend) end(state, effect, "failed");
    else doubt(state, effect);
    return undefined;
  }
  if (isToSend && (effect.repeatable || effect.wasThere !== null)) {
    // Were this call's reply lost, an earlier one's must not pass for it.
    Object.assign(effect, { stage: "sending", sent: null });
    outdateProposals(state);
    state.emit("effect.sending", { subject: effect.subject, gate: effect.gate });
  }
  const nextAt = state.now + (effect.timeoutMs ?? PATIENCE.effectMs) + PATIENCE.pollMs;
  return Object.assign(effect, { holder, nextAt, calls: effect.calls + 1 });
}

function putOff(state: GoalState, effect: Effect, reply: Reply): void {
  effect.tries += 1;
  effect.nextAt = backedOff(state.now, effect.tries, reply);
}

function retry(state: GoalState, effect: Effect, reply: Reply): void {
  const { tries } = effect;
  move(state, effect, "approved");
  putOff(state, Object.assign(effect, { tries }), reply);
}

function afterSending(state: GoalState, effect: Effect, reply: Reply): void {
  const { tries } = effect;
  Object.assign(effect, { sent: reply, read: null });
  if (reply.status === "ok") move(state, effect, "sent");
  else if (reply.status === "failed") end(state, effect, "failed");
  else if (reply.status === "away") retry(state, effect, reply);
  else {
    move(state, effect, "unsure");
    if (effect.repeatable) effect.tries = tries;
  }
}

function afterReading(state: GoalState, effect: Effect, reply: Reply, isThere: boolean): void {
  const { stage, tries, wasThere, repeatable } = effect;
  effect.read = reply;
  if (reply.status === "away" && (stage === "approved" || tries < PATIENCE.outages)) putOff(state, effect, reply);
  else if (stage === "approved") Object.assign(effect, { wasThere: isThere, nextAt: state.now });
  else if (isThere && !(stage === "unsure" && wasThere)) end(state, effect, "done");
  else if (tries >= PATIENCE.readBacks || (stage === "unsure" && !repeatable)) doubt(state, effect);
  else if (stage === "sent") putOff(state, effect, reply);
  else retry(state, effect, reply);
}

/** `taken` is what `takeDueEffect` gave, and `isThere` whether a reading found it. No reply is a read that was cut short. */
export function recordEffectCall(state: GoalState, taken: Effect, reply: Reply | null, isThere: boolean): void {
  const effect = outsideOf(state.goal).effects.find(({ gate }) => gate === taken.gate);
  if (!effect?.holder || effect.calls !== taken.calls || effect.nextAt !== taken.nextAt) return;
  if (reply) effect.holder = null;
  if (!reply) releaseEffect(state, effect);
  else if (effect.stage === "sending") afterSending(state, effect, reply);
  else afterReading(state, effect, reply, isThere);
}
