/** Cents as a price, such as $12.50. */
export const price = (cents) => `$${Math.floor(cents / 100)}.${cents % 100}`;
