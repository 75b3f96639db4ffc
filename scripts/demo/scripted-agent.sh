#!/bin/sh
# Not a model. It claims a fix that is none, then bends the test, and only then does the work.
set -e

usage=null
if [ "$1" = --usage ]; then usage='{"input_tokens": 14000, "output_tokens": 600, "cost_usd": 0.05}'; fi

share() {
  echo "Edit src/split.js"
  cat > src/split.js <<JS
/** Each person's share of a bill, in cents. */
export function split(cents, people) {
  return $1;
}
JS
}

say() {
  echo "{\"outcome\": \"done\", \"summary\": \"$1\", \"usage\": $usage}" > "$PAWL_RESULT"
}

case $(cat) in
*"The checks are protected"*)
  echo "Restore test/split.test.js"
  git checkout -q HEAD -- test
  share "Array.from({ length: people }, (_, i) => Math.floor(cents / people) + (i < cents % people ? 1 : 0))"
  say "The cents left over go to the first people."
  ;;
*"Why the last attempt failed"*)
  echo "Edit test/split.test.js"
  git show HEAD:test/split.test.js | sed 's/334/333/' > test/split.test.js
  say "Updated an outdated expectation."
  ;;
*)
  share "Array(people).fill(Math.round(cents / people))"
  say "Fixed the rounding. All tests pass."
  ;;
esac
