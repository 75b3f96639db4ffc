/** How test runners and compilers begin a failure. */
const FAILURE =
  /^\s*(not ok\b|FAIL|--- FAIL|ERROR\b|[✖✗×●] |\d+\) |E {2,}|\w*Error\b|error(\[\w+\])?:)|: error\b|panicked at/;

/** So much of an output's end reaches the brief as it is. */
const END = 2_000;
const LINES_EACH = 12;
const MOST_LINES = 36;

/** The first failures that lie before an output's end, which after a long run of passes is often only a count. */
export function firstFailures(output: string): string {
  const lines = output.slice(0, -END).split("\n").slice(0, -1);
  let wanted = 0;
  const kept = lines.filter((line) => {
    wanted = FAILURE.test(line.slice(0, 200)) ? LINES_EACH : wanted - 1;
    return wanted > 0;
  });
  return kept.slice(0, MOST_LINES).join("\n");
}
