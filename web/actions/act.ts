import { useState } from "preact/hooks";
import type { ACTIONS } from "../../src/server/routes.ts";
import { type Answer, call } from "../lib/api.ts";
import { refresh } from "../lib/query.ts";
import { tell } from "./toasts.tsx";

export type Verb = keyof typeof ACTIONS;

/** Runs a command's operation on what was `seen`. Done or refused, the page is then read afresh. */
export async function act<Data>(verb: Verb, seen: string, input: object): Promise<Answer<Data>> {
  const answer = await call<Data & { warnings: string[] }>(`actions/${verb.replace(" ", "-")}`, { ...input, seen });
  for (const text of answer.data?.warnings ?? []) tell({ text, isLasting: true });
  refresh();
  return answer;
}

interface Acting {
  isBusy: boolean;
  /** Nothing when it was refused, which is told. */
  run<Data>(verb: Verb, seen: string, input: object): Promise<Data | undefined>;
}

export function useAction(): Acting {
  const [isBusy, setBusy] = useState(false);
  async function run<Data>(verb: Verb, seen: string, input: object): Promise<Data | undefined> {
    if (isBusy) return undefined;
    setBusy(true);
    const { data, fault } = await act<Data>(verb, seen, input);
    setBusy(false);
    if (fault) tell({ fault });
    return data;
  }
  return { isBusy, run };
}
