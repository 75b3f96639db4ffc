import { expect, test } from "vitest";
import { isVague } from "../../src/kernel/spec/vague.ts";

const rows = (table: string) => table.trim().split(/\s*[|\n]\s*/);

test.each(
  rows(`
  Looks professional | Fast on Node 20 | works well | high quality | High-quality output | The UI is user-friendly.
  The code is clean and simple | Clean code | Good performance | It is fast enough | Easy to use | Well documented
  Everything works as expected | Follows best practices | Production-ready by 2026-12-01 | Robust in v2.1 | Stable on Python 3.12
  The 2026 report is comprehensive | As small as possible | The page loads quickly | LOOKS GOOD | Ｆａｓｔ | README.md is clear
  One professional report | Reasonable memory use | Better error messages | The search is faster than before | Good test coverage
  Fast and clear on Windows 11 | The docs are simple and clear to read | Make it fast.
  报告要专业 | 内容要足够专业 | 一个专业的报告 | 界面美观 | 性能要好 | 响应要快 | 代码简洁、易读 | 分析要全面深入 | 用户体验良好
  系统稳定可靠 | 在 Node 20 上要快 | 2026年12月1日前交付高质量报告 | 写一份详细的报告 | 尽量减少内存占用 | 再快一点 | 结构清晰。 | 報告要專業
  报告十分专业 | 第三章要专业 | 一篇有深度的文章
  Looks professional on all 3 pages | The 10 page report looks professional | 报告要专业，覆盖3个框架 | All 5 pages look nice
It works | Everything works. | Done | Errors are handled gracefully | Documentation is sufficient | No major bugs | <fill in>
Minimal downtime | Memory usage is low | Handles large files | The UI feels right | Users are happy with it
性能显著提升 | 功能正常 | 基本可用 | 效果不错 | 分析要透彻 | 分析到位 | 质量过关 | 内存占用低 | 没有明显的bug | 能用就行
Code is idiomatic | The feature is ready for production | 兼容性好 | 安全性高 | 测试要充分
TBD | todo | ? | ？？？ | 待定 | N/A | ... | <TBD> | 【待补充】 | TODO: decide later | xxx | -`),
)("vague: %s", (text) => expect(isVague(text)).toBe(true));

test.each(
  rows(`
  fast: p95 under 200 ms | Fast: 200ms at most | Fast on Node 20: starts within 50 ms | Good coverage: at least 90%
  Professional: cites 3 sources | 专业：引用3个来源 | A concise summary of 200 words | It works offline | 内存占用低于 100 MB
列出每所大学的计算机专业 | 高性能模式默认关闭 | The report lists each vendor's professional services price
The survey asks whether users find it easy | The report explains why DuckDB is faster than Doris | 断网后导出功能正常返回错误码
The cookie is HttpOnly and Secure | The script exits 0 when the repo is clean | The filter offers easy, medium and hard
对比维度包括价格、安全和生态 | 报告指出哪个队列最快 | 详细设计文档包含时序图 | 收到 SIGTERM 时优雅退出并返回0
Quotes are properly escaped | 报告比较三大方案 | 可以通过关键词搜索 | 接口能获得当前用户 | 点击后产生动画
The README shows how quotes are escaped | The package is ready to publish as 1.0.0 | builds from a clean checkout
  fast-forward merges only | The working tree is clean | Rolls back to the last known good commit | The sort is stable
  Fails fast on a missing key | The Clear button empties the form | Users can clear the cache | Cookies have the Secure flag
  Prints "looks good" when nothing differs | \`make clean\` removes build/ | docs/professional.md exists | isFast returns a boolean
  The --fast flag skips the index | fast_mode is off by default | Quotes are escaped correctly | Covers Linux as well as macOS
  The fast path is taken for ASCII | Output is machine-readable | TODO comments are gone from src/ | Unknown keys are refused
  The Professional plan is on the pricing page | A concise summary of at most three pages | Professional: scores 4/5 on the rubric
  The file is readable by its owner only | The quick start installs with one command | Builds on Rust stable | make clean removes it
  The slow query log is on | Pretty-printed JSON has sorted keys | Uses fast-check for property tests
  每个数字都附有来源链接 | 每个数据库都有三项指标的数据 | 专业术语附英文原文 | 响应要快：低于２００毫秒 | 报告要简洁，不超过三页
  快照每天保存 | 支持快捷键撤销 | 发布包已准备好 | 按专业统计人数 | 列出安全漏洞的编号 | 使用稳定版内核 | 计数器是线程安全的
  README 写清楚安装步骤 | 点击“美观”按钮后切换主题 | 好友列表按拼音排序 | 准确率达到 95% | 《高性能MySQL》列入参考文献 | 待定订单显示为灰色
  文档包含快速入门一节 | 按优先级排序 | 合理化建议表单可以提交`),
)("concrete: %s", (text) => expect(isVague(text)).toBe(false));
