import { parseGoalFile } from "../../src/formats/goal-file.ts";
import { newContract } from "../../src/kernel/contract.ts";

export const BASE = newContract("", null);

export const SAMPLE = `id: thumbnails
goal: 为相册生成缩略图
scope: [lib/**, spec/**]
acceptance_criteria:
  - { id: C1, text: The specs pass, check: make spec }
  - { id: C2, text: The guide lists each size, verify: review }
plan_steps:
  - id: P1
    goal: Resize images
    expected_output: lib/resize.rb
    covers: [C1]
  - id: P2
    goal: Cache the results
    expected_output: lib/cache.rb
  - id: P3
    goal: Describe the sizes
    depends_on: [P1, P2]
    expected_output: guide.md
    covers: [C1, C2]
`;

export const parse = (text: string | Uint8Array, base = BASE) =>
  parseGoalFile(typeof text === "string" ? Buffer.from(text) : text, "goal.yaml", base);
