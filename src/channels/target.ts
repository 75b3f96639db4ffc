import type { ChannelKind, Target } from "../kernel/channel.ts";
import { badInput } from "../kernel/errors.ts";

const TOPIC = /^[\w-]{1,64}$/;
const BASE64_KEY = /^whsec_[A-Za-z0-9+/]{2,}={0,2}$/;
const WITH_SECRET: ChannelKind[] = ["webhook", "ntfy", "feishu"];

/** A message never names the value, which may be a secret. */
function refuse(message: string, hint: string): never {
  throw badInput("bad_value", message, hint);
}

function webUrl(kind: ChannelKind, address: string): URL {
  if (!/^https?:\/\/\S+$/i.test(address) || !URL.canParse(address)) {
    refuse(`The ${kind} address is not an http or https URL.`, "Give the whole URL, from https:// on, with no spaces.");
  }
  return Object.assign(new URL(address), { hash: "" });
}

function topicUrl(address: string): URL {
  const hint = "Give a topic of up to 64 letters, digits, - and _, or its URL, such as https://ntfy.example.com/TOPIC.";
  const isBare = !address.includes("://");
  if (isBare && !TOPIC.test(address)) refuse("That is not an ntfy topic.", hint);
  const url = webUrl("ntfy", isBare ? `https://ntfy.sh/${address}` : address);
  url.pathname = url.pathname.replace(/\/$/, "");
  if (!TOPIC.test(url.pathname.split("/").at(-1) ?? "")) refuse("The ntfy URL does not end in a topic.", hint);
  return url;
}

function checkedAddress({ kind, address, secret }: Target): string {
  if (kind === "desktop") return "";
  if (kind === "command") {
    return address.trim() || refuse("The command is empty.", "Give a command that reads the batch on stdin.");
  }
  const url = kind === "ntfy" ? topicUrl(address.trim()) : webUrl(kind, address.trim());
  if (kind === "ntfy" && secret !== null && url.username + url.password !== "") {
    refuse("ntfy takes a token or a password, not both.", "Leave out --secret, or take the login out of the URL.");
  }
  return url.href;
}

function checkedSecret({ kind, secret: given }: Target): string | null {
  if (given === null) return null;
  if (!WITH_SECRET.includes(kind)) refuse(`A ${kind} channel has no use for a secret.`, "Leave out --secret.");
  const secret = given.trim();
  if (secret === "") refuse("The secret is empty.", "Give the secret, or leave out --secret.");
  if (kind === "ntfy" && !/^[!-~]+$/.test(secret)) {
    refuse("The secret is not an ntfy access token.", "Copy the token again. It starts with tk_ and has no spaces.");
  }
  if (kind === "webhook" && secret.startsWith("whsec_") && !BASE64_KEY.test(secret)) {
    refuse("What follows whsec_ in the secret is not base64.", "Copy the secret again from the receiver.");
  }
  return secret;
}

/** A target in the form in which it is stored and used. */
export function checkedTarget(target: Target): Target {
  return { ...target, secret: checkedSecret(target), address: checkedAddress(target) };
}

/** All of an address that may be printed: the rest of a URL lets anyone post. */
export function shownAddress({ kind, address }: Target): string {
  if (kind === "command" || kind === "desktop") return address;
  return URL.canParse(address) ? `${new URL(address).origin}/…` : "…";
}
