import { isFound } from "../../kernel/capability/call.ts";
import { isEffectDue } from "../../kernel/capability/capability.ts";
import { type Effect, type Holder, outsideOf } from "../../kernel/capability/outside.ts";
import type { Goal } from "../../kernel/goal.ts";
import { PATIENCE } from "../../kernel/limits.ts";
import { recordEffectCall, releaseEffect, takeDueEffect } from "../../kernel/transitions/effects.ts";
import { idOf, isAlive } from "../../providers/process/process-table.ts";
import { endOrphans } from "../../providers/process/run-process.ts";
import { line } from "../../views/plain.ts";
import type { Context } from "../context.ts";
import { machineOf } from "../machine.ts";
import { write } from "../write.ts";
import { keptOf, makeCall } from "./calls.ts";
import { loadCapability } from "./load.ts";
import { writePages } from "./pages.ts";

function self(context: Context): Holder {
  return { machine: machineOf(context), ...idOf(process.pid) };
}

/** Frees the effects that a dead process on this machine was making a call for. False when there were none. */
export async function recoverEffects(context: Context, goal: Goal): Promise<boolean> {
  const isDead = (holder: Holder): boolean => holder.machine === self(context).machine && !isAlive(holder);
  const left = outsideOf(goal).effects.filter(({ holder }) => holder && isDead(holder));
  if (left.length === 0) return false;
  // A command that still ran could send after reading back had found nothing.
  await endOrphans(context.home);
  for (const effect of left) await write(context, goal.id, (state) => releaseEffect(state, effect));
  return true;
}

/** Makes the calls that are due for a goal's approved effects. Each is in the store before it is made. */
export async function carryOutEffects(context: Context, goal: Goal): Promise<void> {
  const capability = await loadCapability(context, goal.capability?.name ?? "");
  const isSet = (name: string): boolean => Boolean(context.env[name]);
  while (!context.signal?.aborted) {
    // A step may have named more credentials since the goal was read.
    const [effect, latest] = await write(context, goal.id, (state): [Effect | undefined, Goal] => [
      isEffectDue(state.countedGoal(), state.now) ? takeDueEffect(state, self(context), isSet) : undefined,
      state.goal,
    ]);
    if (!effect) break;
    const { stage, readBack, title, gate, sent } = effect;
    const writes = stage === "sending";
    const call = writes ? effect.call : readBack.call;
    const occasion = {
      writes,
      key: gate,
      last: writes || stage === "approved" ? null : sent,
      timeoutMs: effect.timeoutMs ?? PATIENCE.effectMs,
    };
    if (writes) context.report({ type: "note", text: `Sending, as approved: ${title}` });
    const reply = await makeCall(context, latest, capability, call, occasion);
    const kept = context.signal?.aborted && !writes ? null : await keptOf(context, latest, reply);
    if (kept?.status === "away")
      context.report({ type: "warning", text: `${writes ? "Sending" : "Reading"} must wait: ${line(kept.output)}` });
    await write(context, goal.id, (state) => recordEffectCall(state, effect, kept, isFound(readBack, reply)));
  }
  // An effect may have come to a doubt, of which no step will hear.
  if (capability.show) await writePages(context, capability.name, goal.project, goal.id);
}
