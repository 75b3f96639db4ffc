import type { Language } from "../../src/kernel/language.ts";
import type { Access } from "../../src/server/access.ts";
import { SharedValue } from "./shared-value.ts";
import { keep, recall } from "./storage.ts";

/** Null without a token that the dashboard knows. */
export const session = new SharedValue<{ token: string; access: Access } | null>(null);

export function mayAct(): boolean {
  return session.value?.access === "owner";
}

/** Nothing for a token that is refused, or a dashboard that does not answer. */
async function ask<Answer>(path: string, token: string, method = "GET"): Promise<Answer | undefined> {
  try {
    const response = await fetch(`/api/${path}`, { method, headers: { authorization: `Bearer ${token}` } });
    return response.ok ? await response.json() : undefined;
  } catch {
    return undefined;
  }
}

/** The link's token, which leaves the address so that a copied link gives nothing away. */
async function linksToken(): Promise<string | undefined> {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [token, ticket] = [fragment.get("token"), fragment.get("ticket")];
  if (token !== null || ticket !== null) history.replaceState(null, "", location.pathname + location.search);
  return token ?? (ticket === null ? undefined : (await ask<{ token: string }>("ticket", ticket, "POST"))?.token);
}

/** A tab keeps the token that it was opened with, so a second screen stays read-only. A new tab borrows one. */
export async function signIn(): Promise<{ language: Language | null } | undefined> {
  const given = await linksToken();
  const isReader = recall("sessionStorage", "access") === "read";
  const lent = [isReader ? null : recall("localStorage", "owner"), recall("localStorage", "read")];
  for (const token of given === undefined ? [recall("sessionStorage", "token"), ...lent] : [given]) {
    const answer = token && (await ask<{ access: Access; language: Language | null }>("session", token));
    if (!answer) continue;
    keep("sessionStorage", "token", token);
    keep("sessionStorage", "access", answer.access);
    keep("localStorage", answer.access, token);
    session.set({ token, access: answer.access });
    return answer;
  }
  return undefined;
}

// A link that is pasted over the same page loads nothing by itself.
addEventListener("hashchange", () => /^#(token|ticket)=/.test(location.hash) && location.reload());
// The dashboard has been started again, and another tab has its new token.
addEventListener("storage", () => session.value ?? signIn());
