/** The words without repeats, in the order in which they first appear. */
export function unique(words) {
  return words.filter((word, i) => words.indexOf(word) === i);
}
