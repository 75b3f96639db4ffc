import { priceList } from "./prices.mjs";

export const withDiscount = (cents, percent) => Math.round((cents * (100 - percent)) / 100);

export function total(items, percent = 0) {
  const prices = priceList();
  const sum = items.reduce((cents, item) => cents + prices.get(item), 0);
  return withDiscount(sum, percent);
}
