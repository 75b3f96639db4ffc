import { createHash, generateKeyPairSync } from "node:crypto";

/** Letters and digits that look random. Every secret is built when the tests run, so that no file holds one. */
export const noise = (length, seed = "") =>
  Array.from({ length: 8 }, (_, i) => createHash("sha512").update(`${seed}${i}`).digest("base64"))
    .join("")
    .replace(/[+/=]/g, "")
    .slice(0, length);

export const token = (seed = "") => `ghp_${noise(36, seed)}`;

export const homeOf = (name) => ["", "home", name].join("/");

export function privateKey(options = {}) {
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  return String(privateKey.export({ type: "sec1", format: "pem", ...options }));
}

/** Each with its rule, and the part of it that must never be shown. */
export const SECRETS = [
  ["github", "ghp_", noise(36)],
  ["github", "github_pat_", noise(82)],
  ["anthropic", "sk-ant-api03-", `${noise(93)}AA`],
  ["anthropic", "sk-ant-oat01-", noise(60)],
  ["model-key", "sk-proj-", noise(100)],
  ["model-key", "sk-", "0123456789abcdef".repeat(2)],
  ["aws", "AKIA", noise(16).toUpperCase()],
  ["aws", "aws_secret_access_key = ", noise(40)],
  ["google", "AIza", noise(35)],
  ["stripe", "sk_live_", noise(24)],
  ["slack", "xoxb-1234567890-", noise(24)],
  ["linear", "lin_api_", noise(40)],
  ["database-connection-string", "postgres://app:", noise(12), "@db.internal/app"],
  ["basicauth", "https://deploy:", noise(12), "@git.internal.net/repo"],
].map(([rule, lead, hidden, tail = ""]) => ({ rule, lead, hidden, text: lead + hidden + tail }));
