id: backups
goal: 比较三个备份方案，写一份报告并推荐其中一个
targets:
  - 方案甲
  - 方案乙
  - 方案丙
dimensions:
  - 每月费用
  - 恢复时间
as_of: "2026-06-30"
source_requirements:
  - 只用 notes/ 里的记录
deliverable_format: Markdown
audience: 运维值班的同事
scope:
  - report.md
setup: none
allow:
  - web
acceptance_criteria:
  - id: C1
    text: report.md 的表格有三个方案
    check: grep -c '^| 方案' report.md | grep -qx 3
  - id: C2
    text: 每个数字都注明出处，并与 notes/ 里的记录一致
    verify: review
  - id: C3
    text: 我认可报告推荐的方案
    verify: owner
plan_steps:
  - id: P1
    goal: 比较三个方案并写出报告
    expected_output: report.md
    covers:
      - C1
      - C2
      - C3
