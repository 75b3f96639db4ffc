import { readFileSync } from "node:fs";

export const toCents = (price) => Math.floor(Number(price) * 100);

export function priceList() {
  const rows = readFileSync(new URL("../prices.csv", import.meta.url), "utf8")
    .trim()
    .split("\n");
  return new Map(rows.slice(1).map((row) => [row.split(",")[0], toCents(row.split(",")[1])]));
}
