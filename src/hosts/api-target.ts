import type { Env } from "../providers/environment.ts";
import type { HostSettings } from "./host.ts";

const VENDORS = {
  anthropic: { prefix: "ANTHROPIC", url: "https://api.anthropic.com", model: "claude-sonnet-5-5" },
  openai: { prefix: "OPENAI", url: "https://api.openai.com/v1", model: "gpt-6.1-sol" },
} as const;
type Vendor = keyof typeof VENDORS;
const VENDOR_NAMES = ["anthropic", "openai"] as const;

/** Where the api host sends its request. */
export interface ApiTarget {
  protocol: Vendor | "compatible";
  model: string;
  url: string;
  /** Empty for a server that needs none. */
  key: string;
  keyName: string;
}

function vendorOf(model: string, env: Env): Vendor | undefined {
  if (model) return /^claude-/i.test(model) ? "anthropic" : "openai";
  return VENDOR_NAMES.find((name) => env[`${VENDORS[name].prefix}_API_KEY`]?.trim());
}

function isPlainUrl(text: string): boolean {
  return /^https?:\/\/[^\s/@?#]+(\/[^\s?#]*)?$/i.test(text) && URL.canParse(text);
}

/** The target, or what the owner must set. */
export function apiTarget({ program, model: given }: HostSettings, env: Env): ApiTarget | string {
  const named = VENDOR_NAMES.find((name) => given?.toLowerCase().startsWith(`${name}/`));
  const model = given?.slice(named ? named.length + 1 : 0) ?? "";
  if (program && !model) return "The api host has a base URL but no model. Run: pawl config set hosts.api.model MODEL";
  const vendor = named ?? (program ? "openai" : vendorOf(model, env));
  if (!vendor) return "The api host has no key. Set ANTHROPIC_API_KEY or OPENAI_API_KEY, or set hosts.api.base_url.";
  const { prefix, ...defaults } = VENDORS[vendor];
  // A vendor's key goes only where that vendor's own tools would send it.
  const keyName = program ? "PAWL_API_KEY" : `${prefix}_API_KEY`;
  const urlName = program ? "hosts.api.base_url" : `${prefix}_BASE_URL`;
  const key = env[keyName]?.trim() ?? "";
  const url = (program || env[urlName]?.trim() || defaults.url).replace(/(?<!\/)\/+$/, "");
  // Neither value is shown, since either may hold a secret.
  if (!isPlainUrl(url)) return `${urlName} must be an http or https URL with no password or query.`;
  if (/[^ -~]/.test(key)) return `${keyName} holds a character that no key has. Set it again.`;
  if (!key && url === defaults.url) return `The api host has no key for its model. Set ${keyName}.`;
  const isCompatible = program ? !named : vendor === "openai" && url !== defaults.url;
  return {
    protocol: isCompatible ? "compatible" : vendor,
    model: model || defaults.model,
    url: vendor === "anthropic" ? `${url.replace(/\/v1$/, "")}/v1` : url.replace(/\/chat\/completions$/, ""),
    key,
    keyName,
  };
}

/** Why the api host cannot run, and what to set. */
export function apiFault(settings: HostSettings, env: Env): string | null {
  const target = apiTarget(settings, env);
  return typeof target === "string" ? target : null;
}
