// 这是代替模型的脚本，不是模型：所有回答都写在这里，只适用于本示例。
// A scripted stand-in for a model: every answer is written here, and fits this example only.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const read = (file) => readFileSync(file, "utf8");
const prompt = read(0);

const FIRST_DRAFT = {
  goal: "调研备份方案，写一份报告",
  research: true,
  acceptance_criteria: [{ id: "C1", text: "报告要专业", verify: "review" }],
  plan_steps: [{ id: "P1", goal: "写报告", expected_output: "report.md", covers: ["C1"] }],
  questions: [
    { field: "targets", question: "要比较哪些方案？", answers: ["方案甲、方案乙和方案丙"] },
    { field: "dimensions", question: "从哪些方面比较？", answers: ["每月费用和恢复时间"] },
    { field: "acceptance_criteria", question: "怎样才算专业？", answers: ["每个数字都要注明出处"] },
  ],
};

const CLARIFIED = {
  goal: "比较三个备份方案，写一份报告并推荐其中一个",
  research: true,
  targets: ["方案甲", "方案乙", "方案丙"],
  dimensions: ["每月费用", "恢复时间"],
  as_of: "2026-06-30",
  source_requirements: ["只用 notes/ 里的记录"],
  deliverable_format: "Markdown",
  audience: "运维值班的同事",
  scope: ["report.md"],
  acceptance_criteria: [
    {
      id: "C1",
      text: "report.md 的表格有三个方案",
      verify: "check",
      check: "grep -c '^| 方案' report.md | grep -qx 3",
    },
    { id: "C2", text: "每个数字都注明出处，并与 notes/ 里的记录一致", verify: "review" },
    { id: "C3", text: "我认可报告推荐的方案", verify: "owner" },
  ],
  plan_steps: [{ id: "P1", goal: "比较三个方案并写出报告", expected_output: "report.md", covers: ["C1", "C2", "C3"] }],
  quotes: [{ field: "acceptance_criteria", quote: "每个数字都要注明出处" }],
};

const rows = () =>
  readdirSync("notes").map((name) => {
    const facts = read(`notes/${name}`).match(/# (\S+).*每月费用：(\d+ 元).*恢复时间：(\d+ 分钟)/s);
    return `| ${facts.slice(1).join(" | ")} | notes/${name} |`;
  });

const report = () => `# 备份方案比较（截至 2026-06-30）

> 示例数据：方案和数字都是虚构的。

| 名称 | 每月费用 | 恢复时间 | 出处 |
| --- | --- | --- | --- |
${rows().join("\n")}

推荐方案甲：它比方案乙恢复得快，又比方案丙便宜。
`;

const roles = {
  // 提示里有了上一版草稿，说明这是澄清之后的一轮。
  draft: () => (prompt.includes("## The last draft") ? CLARIFIED : FIRST_DRAFT),

  work() {
    writeFileSync("report.md", report());
    return { outcome: "done", summary: "按 notes/ 里的记录写了 report.md" };
  },

  verify: () =>
    rows().every((row) => read("report.md").includes(row))
      ? { pass: true, reason: "表格每一行都注明了出处，数字与记录一致。" }
      : { pass: false, reason: "表格与 notes/ 里的记录不一致。" },

  plan: () => ({ outcome: "done", todos: [{ title: "按记录重写表格", paths: ["report.md"], covers: ["C2"] }] }),
};

writeFileSync(process.env.PAWL_RESULT, JSON.stringify(roles[process.env.PAWL_ROLE]()));
