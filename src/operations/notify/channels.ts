import { checkedTarget, shownAddress } from "../../channels/target.ts";
import { CHANNEL_KINDS, type Channel, type Target } from "../../kernel/channel.ts";
import { badInput, refusal } from "../../kernel/errors.ts";
import type { Translator } from "../../kernel/language.ts";
import { SIZE } from "../../kernel/limits.ts";
import { didYouMean, quoted } from "../../kernel/text.ts";
import { addChannel, channels, removeChannel } from "../../store/outbox.ts";
import type { Reader } from "../../store/reader.ts";
import { newId } from "../../store/rows.ts";
import { type ChannelJson, channelJson } from "../../views/channel-json.ts";
import { ago } from "../../views/figures.ts";
import { columns, lines } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";
import type { Settings } from "../config/settings.ts";
import type { Context } from "../context.ts";
import { command, type Field, id, optional, secret, toggle } from "../fields.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { readBudget } from "./budget.ts";

const url = (help: string, value = "URL"): Field<string> => secret(value, help, SIZE.command);

const fields = {
  command: optional(command("A command of yours. It gets each batch as JSON on stdin")),
  desktop: toggle("This machine's desktop"),
  webhook: optional(url("A URL that gets each batch as JSON")),
  ntfy: optional(url("An ntfy topic, or its URL on your own server", "TOPIC")),
  slack: optional(url("A Slack incoming webhook")),
  feishu: optional(url("A Feishu or Lark custom bot's webhook")),
  secret: optional(secret("TEXT", "The signing secret of a webhook or Feishu bot, or ntfy's access token", SIZE.title)),
};

export const channelField = id("CHANNEL", "The channel's id, from pawl notify list");

/** A command and its output may hold a token, and what an agent reads can end up anywhere. */
export function shown(channel: Channel, { t, caller }: Context): ChannelJson {
  if (caller.role === "owner") return channelJson(channel, shownAddress(channel), t);
  return channelJson({ ...channel, failure: channel.failure && { ...channel.failure, reason: "…" } }, "…", t);
}

export async function findChannel(reader: Reader, id: string): Promise<Channel> {
  const all = await channels(reader);
  const found = all.find((channel) => channel.id === id);
  if (found) return found;
  const hint = `${didYouMean(
    id,
    all.map((channel) => channel.id),
  )}See them with: pawl notify list`;
  throw badInput("unknown_channel", `There is no channel ${quoted(id)}.`, hint);
}

function targetOf(input: Parsed<typeof fields>, folder: string): Target {
  const [kind, ...others] = CHANNEL_KINDS.filter((kind) => input[kind]);
  if (!kind || others.length > 0) {
    const hint = `Give one of: ${CHANNEL_KINDS.map((each) => `--${each}`).join(", ")}`;
    throw badInput("bad_usage", "A channel is of exactly one kind.", hint);
  }
  const address = kind === "desktop" ? "" : (input[kind] ?? "");
  return checkedTarget({ kind, address, secret: input.secret ?? null, folder });
}

export interface Added {
  channel: ChannelJson;
  /** False when it took the place of a channel with the same address. */
  added: boolean;
}

export const notifyAdd = defineOperation({
  summary: "Add a channel that tells you when gates wait or a goal is done",
  who: "owner",
  writes: true,
  fields,
  example: "pawl notify add --desktop",
  async run(context: Context, input: Parsed<typeof fields>): Promise<Added> {
    const target = targetOf(input, context.cwd);
    return context.store.register(
      context.caller,
      async (registry) => {
        const all = await channels(registry);
        // The same place twice would hear of each gate twice.
        const same = all.find(({ kind, address }) => kind === target.kind && address === target.address);
        if (!same && all.length >= SIZE.channels) {
          const message = `There are ${SIZE.channels} channels already, which is the most.`;
          throw refusal("too_many_channels", message, "See them with: pawl notify list");
        }
        const channel = { id: newId("channel"), addedAt: registry.now, sentAt: 0, ...same, ...target, failure: null };
        await addChannel(registry, channel);
        return { channel: shown(channel, context), added: !same };
      },
      context.key,
    );
  },
  text({ channel: { id, kind, address }, added }: Added, t: Translator): string {
    const what = line(`${kind} ${address}`);
    return lines(
      added ? t`Added ${id}: ${what}` : t`${id} goes there already, and is brought up to date: ${what}`,
      t`Try it with: pawl notify test ${id}`,
    );
  },
});

export interface ChannelList {
  channels: ChannelJson[];
  /** `used` counts the last 24 hours. */
  budget: { per_day: number; used: number; quiet_hours: string | null };
}

function listText({ channels, budget }: ChannelList, t: Translator): string {
  if (channels.length === 0) return t`No channels. Add one, as in: pawl notify add --desktop`;
  const state = ({ failure, sent_at }: ChannelJson): string => {
    if (failure) return t`failed ${ago(failure.at, t)}: ${line(failure.reason)}`;
    return sent_at ? t`last sent ${ago(sent_at, t)}` : t`nothing sent yet`;
  };
  return lines(
    columns(channels.map((channel) => [channel.id, channel.kind, line(channel.address, 60), state(channel)])),
    "",
    t`Interruptions in the last 24 hours: ${budget.used} of ${budget.per_day}`,
    budget.quiet_hours !== null && t`Quiet hours: ${budget.quiet_hours}`,
  );
}

export const notifyList = defineOperation({
  summary: "List the channels, and how much of the day's budget is used",
  who: "anyone",
  writes: false,
  fields: {},
  run: (context: Context): Promise<ChannelList> =>
    context.store.read(async (reader) => {
      const { perDay, interruptions } = await readBudget(reader);
      const settings: Settings = await reader.settings();
      return {
        channels: (await channels(reader)).map((channel) => shown(channel, context)),
        budget: { per_day: perDay, used: interruptions.length, quiet_hours: settings["notify.quiet_hours"] ?? null },
      };
    }),
  text: listText,
});

export const notifyRemove = defineOperation({
  summary: "Remove a channel",
  who: "owner",
  writes: true,
  fields: { channel: channelField },
  positional: ["channel"],
  run: (context: Context, input: { channel: string }): Promise<{ channel: ChannelJson }> =>
    context.store.register(
      context.caller,
      async (registry) => {
        const channel = await findChannel(registry, input.channel);
        await removeChannel(registry, channel.id);
        return { channel: shown(channel, context) };
      },
      context.key,
    ),
  text: ({ channel }: { channel: ChannelJson }, t: Translator): string => t`Removed ${channel.id}.`,
});
