import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { costOf } from "./backlog.ts";
import { type Figure, limited, type Rig } from "./rig.ts";

const SAMPLES = 1_000_000;

const FORMATS: Record<string, (values: number[]) => string> = {
  "one number a line": (values) => values.join("\n"),
  "CSV with decimal commas": (values) =>
    `run;ms\r\n${values.map((value, i) => `${i};${value.toFixed(4).replace(".", ",")}`).join("\r\n")}`,
  "CSV with a BOM and labels": (values) =>
    `\ufeffrun,name,ms\n${values.map((ms, i) => `${i},search,${ms}`).join("\n")}`,
  "JSON Lines": (values) => values.map((ms, run) => JSON.stringify({ run, ms })).join("\n"),
  "JSON records": (values) => JSON.stringify(values.map((ms, run) => ({ run, ms }))),
  "hyperfine's JSON": (times) =>
    JSON.stringify(
      {
        results: [
          { command: "a", times, memory_usage_byte: times.map(() => 2_342_912), exit_codes: times.map(() => 0) },
        ],
      },
      null,
      2,
    ),
};

/** Skewed, as times are, with a gain of 1%. */
export async function comparing(rig: Rig): Promise<Figure[]> {
  rig.commit({ "README.md": "" });
  const sides = [100, 99].map((scale) =>
    Array.from({ length: SAMPLES }, () => scale * (1 - Math.log(1 - Math.random()))),
  );
  return Object.entries(FORMATS).flatMap(([format, write]) => {
    const [baseline = "", candidate = ""] = sides.map((values, i) => {
      writeFileSync(join(rig.root, `side-${i}`), write(values));
      return join(rig.root, `side-${i}`);
    });
    const flags = ["--baseline", baseline, "--candidate", candidate, "--better", "lower", "--require", "faster"];
    const { seconds, megabytes } = costOf(rig, "data", "log", "benchmark", "compare", ...flags);
    return [
      limited(`a million samples a side, as ${format}`, seconds, 5, " s", 1),
      limited("  peak", megabytes, 300, " MB"),
    ];
  });
}
