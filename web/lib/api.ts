import { t } from "./language.ts";
import { session } from "./session.ts";
import { asVisible } from "./visible.ts";

export interface Fault {
  code: string;
  message: string;
  hint: string;
  /** Of the check that refused. */
  output?: string | undefined;
}

export type Answer<Data> = { data: Data; fault?: undefined } | { data?: undefined; fault: Fault };

export async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const token = session.value?.token;
  const headers = { authorization: `Bearer ${token}`, "accept-language": t.language, ...init.headers };
  const response = await fetch(`/api/${path}`, { ...init, headers });
  if (response.status === 401 && session.value?.token === token) session.set(null);
  return response;
}

/** With a body, a POST. */
export async function call<Data>(path: string, body?: object): Promise<Answer<Data>> {
  const post = body && { method: "POST", body: JSON.stringify(body), headers: { "content-type": "application/json" } };
  try {
    const data = JSON.parse(await (await request(path, post)).text(), asVisible);
    return data.ok ? { data } : { fault: { ...data.error, output: data.output } };
  } catch {
    const hint = body
      ? t`It may have been done all the same. Look before you try again.`
      : t`Check that pawl dashboard is still running.`;
    return { fault: { code: "unreachable", message: t`The dashboard did not answer.`, hint } };
  }
}

/** A path whose values stay values. */
export function at(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw({ raw: parts }, ...values.map(encodeURIComponent));
}
