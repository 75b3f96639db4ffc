import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { deliver } from "../../src/channels/deliver.ts";
import type { ChannelKind, Target } from "../../src/kernel/channel.ts";
import { ENGLISH } from "../../src/kernel/language.ts";
import type { Batch } from "../../src/views/batch.ts";
import type { Card } from "../../src/views/gate-json.ts";

export function card(changes: Partial<Card> = {}): Card {
  return {
    id: "gate_1",
    goal: "shop",
    cause: "question",
    headline: "Which database?",
    must_know: "SQLite needs no server.",
    decision: "Answer sqlite or postgres.",
    options: ["sqlite", "postgres"].map((value) => ({ value, label: value })),
    consequence_if_ignored: "The whole goal waits.",
    default_if_ignored: "sqlite",
    reversible: false,
    stakes: "medium",
    asked_by: "ada",
    ...changes,
  };
}

export function batch(changes: Partial<Batch> = {}): Batch {
  return { id: "batch_1", cards: [card()], overflow: 0, goals: [], test: false, ...changes };
}

/** A batch with `text` wherever an agent can put it. */
export function filledWith(text: string, { cards = 4, options = 20, goals = 50 } = {}): Batch {
  const words = { goal: text, must_know: text, decision: text, consequence_if_ignored: text, asked_by: text };
  const choices = Array.from({ length: options }, () => ({ value: text, label: `${text}!` }));
  return batch({
    cards: Array.from({ length: cards }, (_, i) =>
      card({ ...words, id: `gate_${i}`, headline: `Q${i} ${text}`, options: choices, default_if_ignored: text }),
    ),
    overflow: 7,
    goals: Array.from({ length: goals }, () => ({ id: text, objective: text, project: text, next: text })),
  });
}

export function scratch(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "pawl-channel-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function target(kind: ChannelKind, address: string, secret: string | null = null): Target {
  return { kind, address, secret, folder: tmpdir() };
}

export function how(changes: Partial<Parameters<typeof deliver>[2]> = {}) {
  return { t: ENGLISH, env: { PATH: "/usr/bin:/bin" }, home: scratch(), timeoutMs: 60_000, ...changes };
}

export function send(to: Target, what = batch(), changes: Parameters<typeof how>[0] = {}) {
  return deliver(to, what, how(changes));
}
