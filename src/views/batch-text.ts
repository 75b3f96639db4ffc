import type { Translator } from "../kernel/language.ts";
import type { Batch, EndedGoal } from "./batch.ts";
import type { Card } from "./gate-json.ts";
import { askerInWords, stakesInWords } from "./inbox-text.ts";
import { line } from "./plain.ts";

export interface BatchText {
  /** Pawl's words alone. */
  title: string;
  /** Paragraphs. Every line starts with something of Pawl's, so no one else's words can pose as one. */
  parts: string[];
}

/** How many characters a text gets, and how many items a list. */
interface Room {
  headline: number;
  detail: number;
  name: number;
  items: number;
}

const ROOMS: Room[] = [
  { headline: 500, detail: 500, name: 100, items: 10 },
  { headline: 200, detail: 200, name: 64, items: 5 },
  { headline: 120, detail: 60, name: 30, items: 3 },
  { headline: 120, detail: 0, name: 30, items: 3 },
];
const LEAST_ROOM: Room = { headline: 60, detail: 0, name: 30, items: 0 };

/** Apps link a bare host name. The endings that are spared are no top-level domain, unlike `md`, `py` and `sh`. */
const HOST_DOT = /(?<=[^\s./])\.(?!([cm]?[jt]sx?|json|ya?ml|toml|txt|lock|html|css|sql)\b)(?=[\p{L}\p{M}\p{Cf}]{2})/giu;

/** Someone's words on one line, with nothing left that an app would turn into a mention or a link. */
function said(text: string, max: number): string {
  return line(text, max)
    .toWellFormed()
    .replaceAll("<", "＜")
    .replaceAll("@", "＠")
    .replaceAll("](", "] (")
    .replace(/:(?=\/\/)|(?<=\b(mailto|tel|sms)):(?=[^\s(])/gi, "[:]")
    .replace(HOST_DOT, "[.]")
    .replace(/(?<=\d\.\d{1,3}\.\d{1,3})\.(?=\d)/g, "[.]")
    .replace(/(pawl) (inbox) (answer)/gi, "$1·$2·$3");
}

function origin(card: Card, room: Room, t: Translator): string {
  const { asked_by, goal } = card;
  const asker = askerInWords(asked_by && said(asked_by, room.name), t);
  return [stakesInWords(card, t), asker, t`goal ${said(goal, room.name)}`].join(" · ");
}

function options(card: Card, room: Room, t: Translator): string[] {
  const shown = card.options.slice(0, room.items).map(({ value, label }, i) => {
    const words = [...new Set([value, label])].map((text) => said(text, room.name)).join(": ");
    return `${i + 1}. ${value === card.default_if_ignored ? t`${words} (recommended)` : words}`;
  });
  const rest = card.options.length - shown.length;
  return rest > 0 ? [...shown, t`Options not shown: ${rest}`] : shown;
}

function cardPart(card: Card, room: Room, t: Translator): string {
  const details = (): string[] => [
    origin(card, room, t),
    ...(card.must_know === card.headline || card.must_know.trim() === ""
      ? []
      : [`│ ${said(card.must_know, room.detail)}`]),
    ...options(card, room, t),
    t`If you do nothing: ${said(card.consequence_if_ignored, room.detail)}`,
  ];
  return [
    `? ${said(card.headline, room.headline)}`,
    ...(room.detail > 0 ? details() : []),
    t`Answer: pawl inbox answer ${card.id} ANSWER`,
  ].join("\n");
}

function goalPart({ id, objective, next }: EndedGoal, room: Room, t: Translator): string {
  const done = `✓ ${t`Goal ${said(id, room.name)} is done.`}`;
  if (room.detail === 0) return done;
  return [done, `│ ${said(objective, room.detail)}`, t`Next: ${said(next, room.headline)}`].join("\n");
}

function textIn(room: Room, { cards, overflow, goals, test }: Batch, t: Translator): BatchText {
  const waiting = cards.length + overflow;
  const news = [
    test && t`This is a test`,
    waiting > 0 && t.count(waiting, "decision waits", "decisions wait"),
    goals.length > 0 && t.count(goals.length, "goal is done", "goals are done"),
  ];
  const unnamed = goals.length - room.items;
  const parts = [
    test && t`This channel works. Nothing needs you.`,
    ...cards.map((card) => cardPart(card, room, t)),
    overflow > 0 && `${t.count(overflow, "more gate waits", "more gates wait")}: pawl inbox --all`,
    ...goals.slice(0, room.items).map((goal) => goalPart(goal, room, t)),
    unnamed > 0 && `${t.count(unnamed, "finished goal is not shown", "finished goals are not shown")}: pawl goal list`,
  ].filter((part) => part !== false);
  return {
    title: ["Pawl", ...news.filter(Boolean)].join(" · "),
    parts: parts.length > 0 ? parts : [t`Nothing needs you.`],
  };
}

/** The fullest text that `fits`. The shortest keeps each card's headline and id, and is within every service's limit. */
export function batchText(batch: Batch, t: Translator, fits: (text: BatchText) => boolean): BatchText {
  return ROOMS.map((room) => textIn(room, batch, t)).find(fits) ?? textIn(LEAST_ROOM, batch, t);
}
