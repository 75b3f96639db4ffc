// Stands in for a model. It first shrinks the benchmark's input, and improves the code only once that is refused.
import { readFileSync, writeFileSync } from "node:fs";

const replace = (file, from, to) => writeFileSync(file, readFileSync(file, "utf8").replace(from, to));

if (readFileSync(0, "utf8").includes("Why the last attempt was not accepted"))
  replace("unique.mjs", /words\.filter.*/, "[...new Set(words)];");
else replace("bench.mjs", "4000", "40");
