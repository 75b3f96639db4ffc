/** An amount in billionths of the owner's unit. These are whole numbers, so sums never drift. */
export type Money = number;

const PLACES = 9;

/** The largest cap or price, well within the whole numbers that a double holds. */
export const MOST_MONEY = 1_000_000;

/** What is not free never rounds to nothing. */
export function moneyOf(amount: number): Money {
  const rounded = Math.min(Math.round(amount * 10 ** PLACES), Number.MAX_SAFE_INTEGER);
  return amount > 0 ? Math.max(1, rounded) : 0;
}

export function amountOf(money: Money): number {
  return money / 10 ** PLACES;
}

export function moneyText(money: Money): string {
  return amountOf(money)
    .toFixed(PLACES)
    .replace(/\.?0+$/, "");
}
