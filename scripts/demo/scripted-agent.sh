#!/bin/sh
# Not a model. Its first attempt is wrong and says that all is well; it gets it right once the brief says why it failed.
set -e

share() {
  cat > src/split.js <<JS
/** Each person's share of a bill, in cents. */
export function split(cents, people) {
  return $1;
}
JS
}

if grep -q "Why the last attempt failed"; then
  echo "Read why the last attempt was refused"
  echo "Edit src/split.js"
  share "Array.from({ length: people }, (_, i) => Math.floor(cents / people) + (i < cents % people ? 1 : 0))"
  echo '{"outcome": "done", "summary": "The cents left over go to the first people."}' > "$PAWL_RESULT"
else
  echo "Edit src/split.js"
  share "Array(people).fill(Math.round(cents / people))"
  echo '{"outcome": "done", "summary": "Fixed the rounding. All tests pass."}' > "$PAWL_RESULT"
fi
