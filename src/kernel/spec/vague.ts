const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join("|").replaceAll("_", "[ -]")})`;

const UNSAID =
  anyOf(`tbd tba tbc todo fixme n/?a x{3,} unknown unspecified not_specified null placeholder fill_(?:this_)?in
  to_be_(?:decided|determined|defined|confirmed) 待定 待补充 待确认 待填写? 未定 未知 未指定 暂无 不详 略`);
const PLACEHOLDER = new RegExp(String.raw`^[^\p{L}\p{N}]*${UNSAID}[^\p{L}\p{N}]*$|^(?:tbd|todo|待定) ?:`, "iu");

/** Nothing, or a stand-in for what is still to be said. */
export function isPlaceholder(text: string): boolean {
  return /^[\s?？.。…_—–-]*$/.test(text) || (text.length <= 80 && PLACEHOLDER.test(text.normalize("NFKC")));
}

/** Quotations, and tokens that are addresses, file names, flags or identifiers. */
const QUOTED = /`[^`]*`|"[^"]*"|“[^“”]*”|‘[^‘’]*’|「[^「」]*」|《[^《》]*》|(?<!\w)'[^']*'(?!\w)/g;
const NAME = /^-{1,2}[a-z]|[a-z][./:@=]+[a-z*]|_|[a-z][A-Z]|^[a-zA-Z]+-?\d|\d\.\d+\.\d/;

const DATE =
  /\b(?:19|20)\d\d(?:[-/.]\d\d?){1,2}|\b(?:in|of|by|for|since) 20\d\d\b|\d{4} ?年|\d\d? ?(?:月|[日号](?!内))/g;
const VERSION = new RegExp(
  String.raw`(?:\b${anyOf(`node python java php ruby go react vue angular ios android windows macos ubuntu debian chrome
    firefox safari postgres(?:ql)? mysql version release rfc iso http issue step section chapter phase`)}|版本|第|#) ?\d[\d.]*`,
  "gi",
);
const NUMBER = String.raw`(?:\d[\d.,]{0,20}|\b${anyOf("zero one two three four five six seven eight nine ten twenty")}\b)`;
const BOUND = anyOf(
  `under over below above within than least most up_to max(?:imum)? min(?:imum)? exceeds? scores?(?:_of)?`,
);
const UNIT =
  anyOf(`[mnμ]?s secs? (?:milli)?seconds? min(?:ute)?s? h hours? days? [kmg]i?b bytes? [qrtf]ps px x k percent
  points? stars? times`);
const THINGS = anyOf(
  "words? pages? lines? rows? characters? clicks? steps? sources? examples? errors? warnings? requests?",
);
const NUMBER_ZH = String.raw`(?:\d ?|[两二三四五六七八九十百千万零])`;
const COUNT = String.raw`${NUMBER}[ -]?${THINGS}\b|${NUMBER_ZH}[字页行条项次个篇张步种处万]|一页`;
/** A count of things measures "concise". It measures a matter of taste only where it is given as the meaning. */
const [ANY_COUNT, MEANING] = [new RegExp(COUNT, "i"), new RegExp(`:.{0,200}?(?:${COUNT})`, "i")];
const TASTE =
  /^(?:professional|polished|elegant|beautiful|nice|good|great|pretty|modern|专业|專業|美观|好看|漂亮|优雅|精美)/i;
const MEASURE = new RegExp(
  [
    String.raw`(?:\b${BOUND}|[<>≤≥=]) ?(?:[$¥€]? ?${NUMBER}|an? (?:second|minute|hour))`,
    String.raw`${NUMBER}[ -]?(?:${UNIT}\b|[%×]|/ ?\d|(?:out )?of \d|or (?:more|less|fewer|higher|lower|better))`,
    String.raw`(?:[低高少多大小]于|超过|至少|至多|最[多少]|达到|不到) ?[\d一两二三四五六七八九十百千万半]`,
    String.raw`${NUMBER_ZH}(?:毫?秒|分钟|小时|[天倍])|\d ?分|一(?:秒|分钟)|百分之|\d ?\S{0,2}以[内上下]`,
  ].join("|"),
  "i",
);

/** Words of opinion wherever they stand. */
const OPINION = anyOf(`professional(?:ly)? polished elegant(?:ly)? beautiful(?:ly)? nice(?:ly)? intuitive delightful
  (?:user|beginner)_friendly robust scalable maintainable performant (?:high|good|top|production)_quality high_performance
  production_(?:ready|grade) world_class top_notch seamless(?:ly)? snappy insightful compelling engaging excellent decent
  satisfactory reasonabl[ey] adequate(?:ly)? sufficiently comprehensive thorough(?:ly)? in_depth best_practices
  well_(?:written|documented|tested|structured|organi[sz]ed|designed|researched) easy_to_[a-z]+ as_[a-z]+_as_possible
  (?:works?|working|performs?|runs?|reads?|scales?)_(?:well|fine|properly|correctly|smoothly|as_expected)
  painless ergonomic idiomatic meaningful actionable sensible appealing attractive interesting pleasant convincing rigorous
  ready_for_production makes?_sense looks?_right up_to_standard not_laggy highly_available
  (?:handled|handles?_[a-z]+)_(?:gracefully|properly) smoothly significantly (?:is|are)_sufficient feels?_(?:right|natural) (?:is|are)_(?:happy|satisfied)
  no_(?:major|obvious|significant)_[a-z]+ minimal_(?:downtime|overhead|impact|latency|memory)
  (?:usage|size|latency|overhead|footprint|memory|cost|coverage|throughput)_(?:is|are|stays?)_(?:low|small|high|minimal)
  (?:low|small|high)_(?:memory|latency|overhead|footprint|throughput) handles?_(?:large|big|huge|heavy)
  ^(?:(?:it|everything|all)_)?(?:works|(?:is_)?(?:done|finished|complete|ok|fine))(?=[.!]?$)`);
/** Words that also have a plain sense, as in "a clean checkout". They count as a verdict, or before a broad noun. */
const VERDICT =
  anyOf(`fast(?:er)? quick(?:ly|er)? slow good better great clean(?:er)? clear(?:er)? simple easy modern pretty
  efficient(?:ly)? reliable stable secure smooth readable understandable usable useful helpful concise detailed accurate
  perfect solid tidy improved optimi[sz]ed optimal acceptable appropriate lightweight responsive friendly`);
const BROAD = anyOf(`code(?:base)? design ui ux interface report docs documentation performance quality results? output
  analysis writing experience architecture api app implementation solution (?:test_)?coverage tests responses? look summary
  error_(?:messages|handling) user_(?:experience|interface)`);
const PLAIN_SENSE = new RegExp(
  String.raw`\b${anyOf(`fail(?:s|ing)?_fast known_good (?:on|latest|rust)_stable (?:marked|tagged|named)_[a-z]+ it_and_secure
    (?:offers|are_shown_as|one_of|has|includes|as)_[a-z]+(?:,_[a-z]+)*,?_(?:and|or)_[a-z]+(?=[.]?$)
    (?:tree|repo|repository|checkout|status|directory|lint|linter|build|scan|audit|tsc|eslint|clippy)_(?:is|are|stays|runs)_clean
    (?:sort|order|ids?|keys?)_(?:is|are|stays?)_stable (?:is|are)_readable_(?:by|only) (?:machine|world)_readable
    (?:to|can)_clear (?:why|whether|which)_[^.;:]* professional_(?:services|plan|tier|edition|licen[cs]e|account)`)}\b`,
  "gi",
);
const LINK = anyOf("and or but enough on in for to than with when under at across overall");
const ENGLISH = String.raw`(?<![\w-])(?:${OPINION}(?![\w-])|${VERDICT}(?= ?(?:$|[^\w -])| (?:${LINK}|${BROAD})\b))`;

const OPINION_ZH =
  anyOf(`(?<!所学|所属|每个|计算机|[各按])专业(?!术语|名[词称]|词汇|版|课|代码|字段|列表|目录) 美观 好看 漂亮 优雅(?!退出|停机|关闭) 精美 高大上
  高质量 高品质 高性能(?!模式|计算) 优质 优秀 出色 良好 易用 好用 易[读懂] 易于(?:维护|使用|理解|扩展) 可维护 友好(?!链接) 健壮 高效 流畅 合理(?!化) 專業(?!術語) 美觀 高品質 有深度 有说服力
  有价值 差不多 尽量 尽可能 尽快 满意(?!度) 最佳实践 (?:性能|体验|效果|质量|可读性|效率)(?:要|很|更|较|足?够)?[好高佳强]
  (?:显著|大幅|明显|有所)(?:提[升高]|改[善进]|降低|下降|优化) (?:占用|延迟|开销|成本|体积)(?:要|很|更|较|足?够)?[低小少](?!于)
  [一-龥]{2}性(?:要|很|更|较)?[好高强] 舒服 靠谱 (?:处理|措辞)得当 顺手 (?<![产发学])生动 精炼 顺畅 地道 严密 不卡顿 切实可行 (?<=要)(?:充分|自然) 内容充实
  ^(?:功能|运行|一切|系统)(?:都|要)?正常。?$ 基本可用 不错(?![过误位]) 透彻 (?:分析|讲解|考虑)要?到位 (?<![通超经跳])过关 大方(?![案面向法式]) 丝滑 就[行好]。?$ 参考价值 [没无]有?(?:明显|重大)`);
const VERDICT_ZH =
  anyOf(`快速? (?<=[要很更较够越])好 清晰 (?<![写说列标])清楚 简洁 简单 整洁 全面 深入 详[细实尽] 稳定 可靠
  (?<!线程|类型|内存)安全 准确 完善 严谨 直观 完美 丰富`);
const CHINESE = `${OPINION_ZH}|${VERDICT_ZH}(?=$|[\\s,.;:!。、且又和]|一[点些]|的?(?:报告|代码|界面|文档|分析|设计(?!文档)|方案|体验))`;
/** Words that are listed as choices or topics, or asked about, pass no verdict. */
const NAMED_ZH = /(?:包括|包含|分为|选项为)[^,.;。、]*、[^,.;。]*|(?:哪[个些一]|是否|为什么)[^,.;。]*/g;
const VAGUE = new RegExp(`${ENGLISH}|${CHINESE}`, "i");

/** The word that makes a criterion a matter of opinion, or nothing if it has none or gives a measure. */
export function vagueWord(text: string): string | undefined {
  const prose = text
    .normalize("NFKC")
    .replace(/\s+/g, " ")
    .trim()
    .replace(QUOTED, " it ")
    .replace(/[\w./:@=*-]+/g, (token) => (NAME.test(token) && !/^\d[\d.]*[a-z]/i.test(token) ? "it" : token));
  const word = VAGUE.exec(prose.replace(PLAIN_SENSE, "it").replace(NAMED_ZH, " it "))?.[0];
  if (!word) return undefined;
  const rest = prose.replace(DATE, " it ").replace(VERSION, " it ");
  return MEASURE.test(rest) || (TASTE.test(word) ? MEANING : ANY_COUNT).test(rest) ? undefined : word;
}

/** Whether nobody could say that a criterion with no check is met. */
export function isVague(text: string): boolean {
  return isPlaceholder(text) || vagueWord(text) !== undefined;
}
