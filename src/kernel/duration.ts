export const SECOND = 1_000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS: Record<string, number> = { s: SECOND, m: MINUTE, h: HOUR, d: DAY };

/** Reads `90s`, `30m`, `2h` or `7d` as milliseconds. */
export function parseDuration(text: string): number | undefined {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)([smhd])$/.exec(text) ?? [];
  const size = UNITS[unit];
  return size === undefined ? undefined : Math.round(Number(amount) * size);
}

/** The duration that a mistyped one probably meant: `5 min` gives `5m`, and a bare number is minutes. */
export function nearestDuration(text: string): string | undefined {
  const [, amount, word = ""] = /^\W*(\d+(?:\.\d+)?)\s*([a-z]*)$/.exec(text.normalize("NFKC").toLowerCase()) ?? [];
  if (!Number(amount)) return undefined;
  if (word === "ms") return `${Math.ceil(Number(amount) / SECOND)}s`;
  if (word.startsWith("w")) return `${Number(amount) * 7}d`;
  return `${amount}${word.charAt(0) in UNITS ? word.charAt(0) : "m"}`;
}

export function formatDuration(ms: number): string {
  if (ms < 10 * SECOND) return `${Number((ms / SECOND).toFixed(1))}s`;
  const [large, small] = ms < HOUR ? (["m", "s"] as const) : ms < DAY ? (["h", "m"] as const) : (["d", "h"] as const);
  const [largeMs = 1, smallMs = 1] = [UNITS[large], UNITS[small]];
  const [whole, rest] = [Math.floor(ms / largeMs), Math.floor((ms % largeMs) / smallMs)];
  return [whole && `${whole}${large}`, rest && `${rest}${small}`].filter(Boolean).join(" ");
}

export function iso(time: number): string {
  return new Date(time).toISOString();
}

export function isoOrNull(time: number | null): string | null {
  return time === null ? null : iso(time);
}
