import { command } from "../../capabilities/calls/command.ts";
import { http } from "../../capabilities/calls/http.ts";
import type { Capability, Provider, Surroundings } from "../../capabilities/capability.ts";
import { bothCalls, type Call, type Reply } from "../../kernel/capability/call.ts";
import type { Proposals } from "../../kernel/capability/capability.ts";
import { describeJob, type JobCall } from "../../kernel/capability/job.ts";
import type { ProposedEffect } from "../../kernel/capability/outside.ts";
import { messageOf } from "../../kernel/errors.ts";
import type { Goal } from "../../kernel/goal.ts";
import { MASK } from "../../kernel/leaks/secrets.ts";
import { SIZE } from "../../kernel/limits.ts";
import { clipBytes, quoted } from "../../kernel/text.ts";
import type { ShownEffect } from "../../kernel/transitions/effects.ts";
import type { ShownProposals } from "../../kernel/transitions/proposals.ts";
import { uncalled } from "../../kernel/transitions/watches.ts";
import { checkEnv } from "../../providers/environment.ts";
import { masked } from "../../providers/masking.ts";
import { runProcess } from "../../providers/process/run-process.ts";
import { readSettings } from "../config/settings.ts";
import type { Context } from "../context.ts";
import { badProposal } from "./vet.ts";

const BUILT_IN: Record<string, Provider> = { command, http };

function providerOf({ name, providers = {} }: Capability, { via }: Call): Provider {
  const provider = [BUILT_IN, providers].find((among) => Object.hasOwn(among, via))?.[via];
  if (!provider) throw badProposal(name, `via ${quoted(via)}`);
  return provider;
}

/** The owner approves a call by these words alone. */
function wordsOf(capability: Capability, call: Call): string {
  const words: unknown = providerOf(capability, call).describe?.(call);
  if (typeof words === "string" && words.trim() !== "") return words;
  throw badProposal(capability.name, `via ${quoted(call.via)}, whose describe gives no text`);
}

function described(capability: Capability, call: Call): string {
  const secrets = call.credentials?.length ? `With the credentials in ${call.credentials.join(", ")}:\n` : "";
  return secrets + wordsOf(capability, call);
}

function shownEffect(capability: Capability, effect: ProposedEffect): ShownEffect {
  const { call, readBack, detail = "" } = effect;
  const shown = bothCalls(wordsOf(capability, call), wordsOf(capability, readBack.call));
  // The owner approves only what they can see whole.
  if (shown.length + detail.length > SIZE.detail)
    throw badProposal(capability.name, `an effect of more than ${SIZE.detail} characters`);
  return { ...effect, shown };
}

/** Puts each call in words. */
export function shownProposals(
  capability: Capability,
  { monitors = [], effects = [], ...rest }: Proposals,
): ShownProposals {
  if (rest.errands?.length && !capability.brief) throw badProposal(capability.name, "errands, with no brief function");
  const words = (call: Call): string =>
    call.via === "job" ? describeJob(call as JobCall) : described(capability, call);
  return {
    ...rest,
    monitors: monitors.map((monitor) => ({ ...monitor, shown: words(monitor.call) })),
    effects: effects.map((effect) => shownEffect(capability, effect)),
  };
}

export type Occasion = Pick<Surroundings, "writes" | "key" | "last"> & { timeoutMs: number };

function surroundingsOf(
  context: Context,
  goal: Goal,
  secrets: Surroundings["secrets"],
  occasion: Occasion,
): Surroundings {
  const { timeoutMs, ...rest } = occasion;
  // Cutting a write short would only leave it unknown, so Ctrl-C waits for one.
  const signal = AbortSignal.any([
    AbortSignal.timeout(timeoutMs),
    ...(context.signal && !rest.writes ? [context.signal] : []),
  ]);
  const run: Surroundings["run"] = async (argv, { input, env } = {}) => {
    const streams = { stdout: { chunks: [] as Buffer[], size: 0 }, stderr: { chunks: [] as Buffer[], size: 0 } };
    const { exitCode } = await runProcess({
      ...{ argv, cwd: goal.project, home: context.home, stdin: input, timeoutMs: 2 * timeoutMs, signal },
      env: { ...checkEnv(context.env, goal.capability?.credentials), ...secrets, ...env },
      onOutput(chunk: Buffer, stream: "stdout" | "stderr"): void {
        if (streams[stream].size < SIZE.readBytes) streams[stream].chunks.push(chunk);
        streams[stream].size += chunk.length;
      },
    });
    const [stdout = "", stderr = ""] = Object.values(streams).map(({ chunks }) => Buffer.concat(chunks).toString());
    return { exitCode: signal.aborted ? null : exitCode, stdout, stderr };
  };
  return { ...rest, secrets, signal, run };
}

/** Makes one call. The reply is whole and unmasked, so it must go through `keptOf` before it is stored. */
export async function makeCall(
  context: Context,
  goal: Goal,
  capability: Capability,
  call: Call,
  occasion: Occasion,
): Promise<Reply> {
  const names = call.credentials ?? [];
  const unset = names.filter((name) => !context.env[name]);
  if (unset.length > 0) {
    const reply = uncalled(unset);
    context.report({ type: "warning", text: reply.output });
    return reply;
  }
  const secrets = Object.fromEntries(names.map((name) => [name, context.env[name] ?? ""]));
  const [provider, surroundings] = [providerOf(capability, call), surroundingsOf(context, goal, secrets, occasion)];
  try {
    const { status, output, ...rest } = await provider.call(call, surroundings);
    const isKnown = ["ok", "away", "failed", ...(occasion.writes ? [] : ["pending"])].includes(status);
    return { ...rest, status: isKnown ? status : "unknown", output: String(output ?? "") };
  } catch (error) {
    return { status: surroundings.signal.aborted && !occasion.writes ? "away" : "unknown", output: messageOf(error) };
  }
}

/** The ways in which a service may say a secret back. A header's value reaches it trimmed. */
function formsOf(secret: string): string[] {
  return [secret, secret.trim() || secret].flatMap((value) => {
    const json = JSON.stringify(value).slice(1, -1);
    const inUrl = [encodeURIComponent(value), encodeURI(value), new URLSearchParams({ "": value }).toString().slice(1)];
    return [value, json, json.replaceAll("/", "\\/"), ...inUrl, Buffer.from(value).toString("base64")];
  });
}

/** What may be stored of a reply: none of the goal's secrets, whichever call they are for, and nothing that a store refuses. */
export async function keptOf(context: Context, { capability }: Goal, reply: Reply): Promise<Reply> {
  const values = (capability?.credentials ?? []).flatMap((name) => context.env[name] || []);
  const forms = [...new Set(values.flatMap(formsOf))].sort((a, b) => b.length - a.length);
  const clean = (_key: string, value: unknown): unknown =>
    typeof value === "string"
      ? forms.reduce((text, form) => text.replaceAll(form, MASK), value.replaceAll("\0", ""))
      : value;
  const { status, output, value, retryAt } = {
    ...reply,
    ...JSON.parse(JSON.stringify({ output: reply.output, value: reply.value }, clean)),
  } as Reply;
  await readSettings(context);
  const safe = await masked({ output: clipBytes(output, SIZE.replyBytes), value }, context.env);
  return {
    status,
    ...safe,
    ...(Number.isFinite(retryAt) && { retryAt: context.store.timeOf(Math.round(retryAt ?? 0)) }),
  };
}
