import { createHash } from "node:crypto";
import type { Layout } from "./layout.ts";
import { placeOf } from "./settings.ts";
import { type Path, type Table, valueAt } from "./syntax.ts";
import { toml } from "./toml.ts";

/** Where the user's config.toml says that they trust a hook, and what it says there if they do. */
export interface HookTrust {
  path: Path;
  hash: string;
}

/** Codex files its trust under the hook's position, as a hash of the hook with its keys in order. */
export function hookTrusts({ parts }: Layout, hooksFile: string, hooks: unknown): HookTrust[] {
  const settings = parts.flatMap((part) => (part.kind === "settings" ? part.settings : []));
  return settings.flatMap((setting) => {
    const place = setting.kind === "hook" && placeOf(hooks, setting);
    if (!place) return [];
    const [, event, group, , handler] = place;
    const name = String(event)
      .replace(/\B[A-Z]/g, "_$&")
      .toLowerCase();
    const own = Object.entries({ async: false, timeout: 600, ...(valueAt(hooks, place) as Table) });
    const ordered = Object.fromEntries(own.sort(([a], [b]) => (a < b ? -1 : 1)));
    const identity = { event_name: name, hooks: [ordered], matcher: valueAt(hooks, [...place.slice(0, 3), "matcher"]) };
    const hash = `sha256:${createHash("sha256").update(JSON.stringify(identity)).digest("hex")}`;
    return { path: ["hooks", "state", `${hooksFile}:${name}:${group}:${handler}`], hash };
  });
}

export function isTrusted(config: unknown, { path, hash }: HookTrust): boolean {
  return valueAt(config, [...path, "trusted_hash"]) === hash;
}

/** Codex does not forget a hook that has gone. */
export function withoutTrust(config: string, trusts: readonly HookTrust[]): string {
  const root = toml.read(config);
  return trusts
    .filter(({ path }) => valueAt(root, path))
    .reduce((text, { path }) => toml.remove(text, path, { depth: 0 }), config);
}
