/** Each person's share of a bill, in cents. */
export function split(cents, people) {
  return Array(people).fill(Math.floor(cents / people));
}
