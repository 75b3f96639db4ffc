import { BATCH_SIZE } from "../../kernel/attention.ts";
import { type Delay, type Haste, sendingTime } from "../../kernel/budget.ts";
import type { Channel, Undelivered } from "../../kernel/channel.ts";
import type { Translator } from "../../kernel/language.ts";
import { SIZE } from "../../kernel/limits.ts";
import { countOpen } from "../../store/gates.ts";
import { channels, newsFor, recordDelivery, saveInterruption, uncounted, untoldEnds } from "../../store/outbox.ts";
import type { Reader } from "../../store/reader.ts";
import { digest, newId } from "../../store/rows.ts";
import type { Batch, EndedGoal } from "../../views/batch.ts";
import { type DeliveryJson, deliveryJson } from "../../views/channel-json.ts";
import { landOrShow } from "../../views/goal-json.ts";
import { readSettings } from "../config/settings.ts";
import type { Context } from "../context.ts";
import { firstCards } from "../inbox/cards.ts";
import { readBudget } from "./budget.ts";

/** What is pending and was not sent, and when it may be. */
export interface Held {
  delay: Delay;
  at: number;
  /** From now until then. */
  ms: number;
}

export interface Announced {
  sent: { batch: Batch; delivery: DeliveryJson }[];
  held: Held | null;
}

/** Once one channel's news is due, the others' goes with it, since that is the same interruption. A retry goes alone. */
async function plan(reader: Reader, wanted: Haste): Promise<{ due: Channel[]; held: Held | null }> {
  const all = await channels(reader);
  if (all.length === 0) return { due: [], held: null };
  const budget = await readBudget(reader);
  const haste = wanted === "blocked" && (await reader.hasLiveTurn()) ? "working" : wanted;
  const waiting = [];
  for (const channel of all) {
    const news = await newsFor(reader, channel);
    if (news) waiting.push({ channel, ...sendingTime(channel, news, haste, budget, budget) });
  }
  const [first] = waiting.sort((a, b) => a.at - b.at);
  if (first?.delay) return { due: [], held: { delay: first.delay, at: first.at, ms: first.at - reader.now } };
  const isNew = waiting.some(({ channel, delay }) => delay === null && !channel.failure);
  const due = waiting.filter(
    ({ channel, delay }) => delay === null || (isNew && delay === "gathering" && !channel.failure),
  );
  return { due: due.map(({ channel }) => channel), held: null };
}

async function batchFor(reader: Reader, channel: Channel, t: Translator): Promise<Batch> {
  const { cards } = await firstCards(reader, t, { newTo: channel.id }, BATCH_SIZE);
  const ends = (await untoldEnds(reader, channel)).slice(0, SIZE.page);
  const goals: EndedGoal[] = [];
  for (const { id } of ends) {
    const goal = await reader.goal(id);
    if (goal) goals.push({ id, objective: goal.contract.objective, project: goal.project, next: landOrShow(goal) });
  }
  const id = `batch_${digest(
    cards.map((card) => card.id),
    ends,
  ).slice(0, 16)}`;
  return { id, cards, overflow: (await countOpen(reader, {})) - cards.length, goals, test: false };
}

export async function deliverTo(context: Context, channel: Channel, batch: Batch): Promise<Undelivered | null> {
  return (await import("../../channels/deliver.ts")).deliver(channel, batch, context);
}

/**
 * Sends one batch on each channel that has news, if the budget allows. The interruption is recorded before anything
 * leaves, so two senders never both send. A gate counts as announced only once its channel has taken it.
 */
export async function announce(context: Context, haste: Haste): Promise<Announced> {
  const { store, caller, t } = context;
  // Most looks find nothing to send, and should take no lock.
  const glance = await store.read((reader) => plan(reader, haste));
  if (glance.due.length === 0) return { sent: [], held: glance.held };
  await readSettings(context);
  const { interruption, parcels, held } = await store.register(caller, async (registry) => {
    const { due, held } = await plan(registry, haste);
    const interruption = { id: newId("interruption"), at: registry.now, trying: due.map(({ id }) => id), reached: [] };
    const parcels = [];
    for (const channel of due)
      parcels.push({
        channel,
        counted: await uncounted(registry, channel),
        batch: await batchFor(registry, channel, t),
      });
    // On PostgreSQL the last gate may have been answered between the two reads.
    const filled = parcels.filter(({ batch }) => batch.cards.length + batch.goals.length > 0);
    await saveInterruption(registry, { ...interruption, trying: filled.map(({ channel }) => channel.id) });
    return { interruption, parcels: filled, held };
  });
  const sending = parcels.map(async ({ channel, batch, counted }) => {
    const failed = await deliverTo(context, channel, batch);
    const told = { subjects: [...batch.cards, ...batch.goals].map(({ id }) => id), counted };
    await store.register(caller, (registry) => recordDelivery(registry, interruption, channel.id, told, failed));
    return { batch, delivery: deliveryJson(channel, failed, t) };
  });
  return { sent: await Promise.all(sending), held };
}
