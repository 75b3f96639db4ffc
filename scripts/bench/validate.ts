import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { yamlText } from "../../src/formats/yaml.ts";
import { type Figure, limited, median, PAWL, type Rig } from "./rig.ts";

const STEPS = 10_000;
const RUNS = 7;

const GOAL = {
  goal: "Port every module to the new logger",
  acceptance_criteria: [{ id: "C1", check: "npm test" }],
  plan_steps: Array.from({ length: STEPS }, (_, i) => ({
    id: `P${i}`,
    goal: `Port module ${i} to the new logger`,
    depends_on: [i - 1, i - 7].filter((earlier) => earlier >= 0).map((earlier) => `P${earlier}`),
    expected_output: `src/module-${i}.ts`,
    covers: ["C1"],
    paths: [`src/module-${i}.ts`],
  })),
};

export async function validate({ root, env }: Rig): Promise<Figure[]> {
  return Object.entries({ YAML: await yamlText(GOAL), JSON: JSON.stringify(GOAL, null, 2) }).map(([format, text]) => {
    const file = join(root, `goal.${format.toLowerCase()}`);
    writeFileSync(file, text);
    const times = Array.from({ length: RUNS }, () => {
      const start = performance.now();
      execFileSync(process.execPath, [PAWL, "goal", "validate", file], { cwd: root, env });
      return performance.now() - start;
    });
    return limited(`pawl goal validate, 10,000 steps as ${format}`, median(times), 1_000, " ms");
  });
}
