/**
 * A kind of fault, then the patterns that say it. In a pattern `_` is a break between words, `~` is a short gap, `!` is a
 * negation and a short gap, and `$` is the end of a word: without it, the start of a word is enough. The rest is a
 * regular expression. An indented line continues the one above.
 */
export const KINDS = `
test: !(unit_)?test(s|ed)?$ untested coverage uncovered tests?$~(missing|cover) !测试 测试~(覆盖|缺) 单测 用例
docs: undocumented doc(s|string|ument(ed|ation))$ jsdoc javadoc readme comments?$~(say|stale|outdat|wrong|match|claim|still)
  (stale|outdated|misleading|wrong)_comment 注释 文档
naming: typo misspel spel(t|l) misnamed renam naming (mislead|unclear|confus|vague)~name name~(mislead|unclear|confus|vague)
  拼写 拼错 错别字 命名 名~误导
assertion: assert(s|ion)?$~(nothing|never|always|missing) !assert tautolog test~(always_pass|(never|cannot)_fail) 断言
null: null nil$ none$ undefined$(?!_behav) npe$ deref unwrap optional_chain nonetype attribute_?error 空指针 判空 为空 空值 非空 空引用 解引用 空对象 未定义
empty: empty zero_length no_(element|item|row)s 为空 空(数组|列表|字符串|集合|切片|输入|文件)
sql: sqli$ sql_inject inject(?!ion) (?<!(command|shell|html|script|log)_)injection parameteri[sz] prepared_statement
  (query|sql|clause)~(concat|interpolat|raw|f_string|format|built_from) (concat|interpolat|splic|format|past)~(query|sql|clause)
  (?<!命令|脚本)注入 拼~(sql|查询) (sql|查询)~拼 参数化
shell: (command|shell)_inject shell$ os_system (arbitrary|into~)_?command 命令~(注入|拼|执行) (拼|执行)~命令
eval: eval$ rce$ code_execution (arbitrary|execute|run)_code deseriali[sz] pickle unpickl yaml_load 反序列化 代码执行 任意代码
xss: xss$ cross_site_script (dangerously_?set_?)?inner_?html unescaped htmlspecialchars !escap (inject|raw)~(html|script|markup) 跨站脚本 转义 脚本注入
traversal: travers[ae]l zip_slip \\.\\./ (escap|outside)~(director|folder|root|dir$) arbitrary_file 穿越 (路径|目录)遍历 任意文件 目录之?外
forgery: csrf xsrf cross_site_request 跨站请求
ssrf: ssrf server_side_request internal_(host|address|network|service) (fetch|request)~(any|arbitrary|supplied)_url 内网 服务端请求伪造
redirect: open_redirect redirect~(any|arbitrary|external|unchecked|unvalid) 重定向 跳转
cors: cors$ (any|all|every|wildcard)_origin allow_origin 跨域 任意来源
leak: leak(?!\\w*~(password|secret|token|stack|internal|detail|log)) !(clos|releas|free[d]?$|clear|dispos|unsubscri|cancel|stop|clean|unlock)
  !remov(ed|es)$ (left|stay|remain|leave)~(open|held|locked)$ !(with_(block|statement)|context_manager|defer|finally) keeps?_(run|fir|tick) clear_?interval 泄漏 (内存|资源|连接|句柄|协程)泄露
  !(关闭|释放|解锁|清除|清理|移除|取消|归还|注销|解绑|停止|close|退出)
growth: unbounded !(bound$|limit|evict|cap$|pagina|shrink) grow memory_leak (whole|entire|all)~memory oom$ out_of_memory exhaust~memory
  无限(增长|制) !(上限|限制|淘汰|分页) 只增不减 内存(泄[漏露]|耗尽|溢出) (整个|全部|一次性)~(内存|读|加载)
race: rac(e|es|y|ing)$ toctou !(atomic|synchroni[sz]|lock(s|ed|ing)?$|mutex|thread_safe) concurren simultaneous lost_update
  check_then (two|multiple|several)_(thread|request|goroutine|worker|caller) 竞态 竞争 并发 !(加锁|原子|同步|锁保护) 线程不?安全 多线程 同时
deadlock: deadlock !unlock (lock|mutex)~!releas !(解锁|释放锁) 锁~!释放 lock_order (opposite|inconsistent|reverse)_order 死锁 锁~顺序
bounds: off_by_one out_of_(bound|range) bounds?_check (past|beyond)_the_(end|last) zero_based one_(too|past|extra|more|short|fewer) overrun
  index_?(error|out) (skip|miss|drop|omit|exclud|los[et]|ignor)~(last|first|final) (last|first|final)~(skip|miss|drop|omit|never|lost|unreach) <= fencepost inclusive
  buffer_over (length|size)_check 越界 差一 [多少差]了?_?1$ 边界 [多少](循环|读|取|算|执行|遍历)?了?一 (漏|跳过|丢)~(最后|第一) (最后|第一)~(漏|跳过|丢|无法|不到) 缓冲区溢出
overflow: (?<!(stack|buffer)_)overflow underflow wraps?(_around)?$ exceed~(int|32) narrowing truncat~(int|32|bit|cast) cast~(truncat|los) (?<!栈|区|存)溢出 回绕
endless: (infinite|endless)(ly)? forever !(terminat|base_case|ends$|exits$) stack_overflow recurs spins?$ 死循环 无限(循环|递归|重试) 栈溢出 递归
swallow: swallow silent suppress (ignor|discard|drop|hid|mask)~(err|exception|failure) (err|exception|failure)~(ignor|discard|drop|lost|hid)
  (empty|bare|blank|broad)_(catch|except) except_pass (catch|except)~empty logs_nothing !(logged|report|propagat) 吞 静默 (忽略|丢弃)~(错误|异常|err) (错误|异常|err)~(忽略|丢弃) 空的?_?catch
await: !await floating_promise fire_and_forget !wait before~(finish|complet|resolv) async~for_?each for_?each~async !等待 完成前
auth: auth(ori[sz]|entic|z|n|$) unauth permission access_control idor$ ownership anyone any_(logged_in_)?user privileg
  (other|another)_(user|customer|tenant) belongs?_to (admin|role)_check !log(in|g(ed|ing)_in) 鉴权 权限 越权 认证 授权 任何人 任意用户 !登录 归属
secret: (hard_?cod|commit|embed|check(ed)?_in)~(secret|password|key|token|credential) 硬编码~(密|令牌|凭|token|key)
  (secret|password|key|token|credential)~(hard_?cod|commit|embed|source|repo) (密[钥码]|令牌|凭[证据]|token|key)~(硬编码|写死|源码|代码)
exposure: (log|print|expos|leak|reveal)\\w*$~(password|secret|token|stack|internal|sensitive|card|pii) disclos
  (password|secret|token|trace|sensitive|card|pii)~(log(s|ged)?$|print|expos|leak|client) 敏感 暴露 脱敏 泄露 堆栈
  (written|writes)~logs?$ (日志|打印)~(密码|令牌|token) (密码|令牌|token)~(日志|打印)
hash: md5 sha_?1$ (weak|fast|broken)_(hash|cipher|crypt) !(salt|hash|encrypt) bcrypt ecb$ plain_?text 弱~(哈希|加密) !(哈希|加密) 加盐 明文
random: predictabl guess math_random (insecure|weak)_random !cryptograph 随机 预测 猜
tls: tls$ ssl$ certificate insecure_?skip verify_false mitm man_in_the 证书 中间人
timing: timing constant_time 时序攻击 计时攻击 [常恒][量定]时间
timeout: !(time_?out|deadline) (time_?out|deadline)~(missing|(not|never)_set) hang(s|ing)?$ (block|wait|hang)~(forever|indefinit) !超时 超时~!设 挂起 卡住 (一直|永久|无限)~(等|阻塞)
retry: back_?off retr(y|ie)~(immediat|delay|limit|forever) !retr(y|ie) 退避 重试
throttle: rate_limit throttl brute_forc 限流 频率限制 暴力破解
zero: (divi|modul)~(zero|0$) zero_?divi (divisor|denominator) (is|be)_(zero|0$) nan$ 除以?_?[零0] 除数 分母 为_?[零0]
encoding: encod utf charset unicode ascii mojibake garbl multi_?byte 乱码 (?<!硬)编码 字符集 多字节
rounding: float(s|ing_point)?$ round(s|ed|ing)?$ precision integer_division floor$ ceil$ 浮点 精度 舍入 取整 整数相?除 小数
zone: time_?zone utc$ local_time dst$ daylight naive_date 时区 本地时间 夏令时
unit: seconds~(milli|ms$) (milli|ms$)~seconds units?$(?!_test) 单位 毫秒
queries: n_1$ (query|queri|request|fetch|trip)~(per|each|every|loop)$ (per|each|every|loop)$~(query|queri) 循环~查 (每|逐)~查
quadratic: quadratic o_n nested_loop linear_(scan|search) 平方 (嵌套|双重)循环 时间复杂度 线性
regex: redos backtrack catastrophic nested_quantif 回溯
blocking: block~(loop|thread|ui$) synchronous blocking freez 阻塞 同步(读|调用|写)
repeated: (compil|comput|creat|built|pars|alloc|render)~(every|each)$ re_?(compil|comput|creat|built|render) 每次~(编译|计算|创建|渲染) 重复(编译|计算|创建|渲染)
complexity: too_(long|complex|big|large|many|much) cyclomatic deep~nest nest~deep many_lines split~(function|up) 过长 太长 圈复杂 过于复杂 嵌套~深 职责 拆分
dead: unused dead_(code|store|branch) unreachabl !(used$|reach|referenc) never_(read|called|run|execut) no_callers !(使用|用到|引用|被调用)
  死代码 不可达 无用 多余 永远不会执行 执行不到
copy: duplicat~(code|logic|block) (code|logic|block)~(duplicat|repeat) duplicates$ cop(y|ied)_(past|from|of) 重复~(代码|逻辑) (代码|逻辑)~重复 复制粘贴
magic: magic hard_?cod named_constant 魔法 魔数 硬编码 写死
stale: stale outdated !(invalidat|refresh) old_(value|data) dependency_(array|list) deps$ effect~dependenc its_dependenc !(失效|刷新) 旧的?(值|数据) 过期数据 脏数据 依赖数组
mutation: mutat mutable (modif|chang|reorder|sort|alter)~(caller|argument|input|original|while|during) shared_(between|across) 可变 原地 修改了?~(传入|入参|原|调用方) 共享
freed: use_after_free dangling after~(free|delet) double_free freed_twice 释放后 悬[空垂] 野指针 (重复|两次)释放
unset: uninitiali[sz] !initiali[sz] before~(assign|initiali|is_set) garbage !(初始化|赋值)
inverted: invert revers backwards? opposite swapp flipp negat(ed|ion) wrong_(way|order) 反了 写反 颠倒 相反 取反
equality: loose_(equal|compar) strict_equal coerc ===?(?!=) by_(reference|identity) equals$ 宽松 隐式~转换 引用比较 全等
transaction: transaction roll(ed)?_?back partial~(writ|updat|commit) half_ 事务 回滚
fallthrough: falls?_?(through|into) !break$ 贯穿 穿透
deprecated: deprecat obsolete 弃用 废弃 过时
atomic: (non|not)_?atomic~(writ|sav) (truncat|corrupt|half_written)~file file~(truncat|corrupt) 文件~损坏
case: case_(in)?sensitiv (lower|upper)_?cas 大小写
cycle: (retain|reference|import)_cycle circular 循环(引用|依赖|导入)
replay: idempoten twice double_(charg|count|submi) second_time more_than_once 幂等 两次 多次 重复(提交|扣|执行|处理|发送|退|点击)
signature: signature~!(verif|check|valid) !(verif|check|valid)~signature forge[ds]?$ 验签 签名~!(校验|验证) !(校验|验证)~签名 伪造
shadow: shadow 遮蔽 同名变量
index: (no|missing|without|lacks?)_(an_|database_)?index$ unindexed table_scan (缺少?|没有?|未)[建加]?索引 全表扫描
access: accessib aria$ alt_(text|attr) screen_reader 无障碍 读屏 屏幕阅读
validation: !(validat|saniti[sz]|verif|check) validation invalid$ accept negative malformed !(校验|验证|检查|判断) 非法 负数
unhandled: !(handl|caught|catch|try) error_handling throws?$ (err|return_value|result|status)~unchecked !check~(err|return|status)
  (err|return_value|status)~!check !(处理|捕获|try) 抛出? !检查~(错误|返回值|err) (错误|返回值|err)~!检查
slow: slow inefficien performance expensive 性能 低效 很?慢
`;

/** A finding of these kinds is about the tests or the prose, whichever other fault it names as their topic. */
export const OVERRIDING = ["test", "docs", "naming", "assertion"];

/** Kinds that are too broad to confirm or contradict another. */
export const VAGUE = ["validation", "unhandled", "empty", "slow"];

/** Words that stand for the first of their group, so that subjects can be compared across wordings and languages. */
export const SYNONYMS = `user 用户,account 账户 账号,password passwd 密码,token 令牌,key 密钥 键,config configuration settings 配置,
file 文件,filename 文件名,path 路径,directory folder dir 目录,request req 请求,response resp 响应,connection conn 连接,cache 缓存,
database db 数据库,query sql 查询,timer interval 定时器,listener 监听器 监听,thread 线程,goroutine 协程,lock mutex 锁,queue 队列,
list array slice 列表 数组 切片,index 索引 下标,loop iteration 循环 遍历,order 订单,price 价格,amount 金额,balance 余额,stock inventory 库存,
quantity qty 数量,count counter 计数器 计数,total sum 总额 总数 合计,discount 折扣,coupon 优惠券,tax 税,payment pay 支付,refund 退款,
email mail 邮箱 邮件,phone 手机号,address 地址,name 名称,date 日期,time 时间,timestamp 时间戳,page pagination 分页 页码,size length 大小 长度,
upload 上传,download 下载,export 导出,import 导入,login 登录,logout 登出 退出登录,session 会话,admin 管理员,endpoint route api 接口,
delete remove removal deletion 删除 移除,update 更新,create 创建,save persist 保存,write written 写入,read 读取,load 加载,send sent 发送,
parse 解析,sort 排序,search 搜索,filter 过滤 筛选,compare comparison 比较,log 日志,message 消息,comment 评论,image 图片,avatar 头像,
string 字符串,header 请求头,body 请求体,field 字段,status 状态码 状态,default 默认,input 输入,output 输出,job task 任务,event 事件,
buffer 缓冲区,port 端口,version 版本,expire expiry expiration 过期,signature 签名,callback 回调,component 组件,unmount 卸载,
average mean avg 平均,last final 最后,first 第一,duplicate 重复,fail failure 失败 出错,exit 退出,success succeed 成功,cursor 游标,
ascending 升序,descending 降序,month 月份,year 年,leap 闰,case casing lowercase 大小写,whitespace space 空格,item element entry 元素 条目,cart 购物车,
min minimum 最小,max maximum 最大,start 开始,end 结束,button 按钮,form 表单,title 标题,product 商品,row record 记录,delay 延迟,stream 流,socket 套接字,
closure 闭包,currency 币种 货币,permission 权限,retry 重试,role 角色,invoice 发票,report 报表,customer 客户,template 模板,
newline 换行,environment env 环境变量,process 进程,channel 通道,pool 连接池,client 客户端 前端,
server 服务端 服务器,notify notification 通知,cancel cancellation 取消,register registration 注册,reset 重置,username 用户名,url link 链接,
type 类型,format 格式,limit cap 上限,offset 偏移,range 范围,copy clone 拷贝 复制,merge 合并,convert conversion 转换,ignore 忽略,lose lost 丢失,
compute calculate calculation 计算,overwrite overwritten 覆盖,reject 拒绝,match 匹配,temporary temp tmp 临时,regex 正则,table 表格`;

/** Words that any finding may use, and so say nothing of its subject. */
export const FILLER = `a an the this that these those it its is are was were be been being has have had do does did can could may
might will would should must of in on at to for from by with without into as and or but if when while so then than not no never
there here which who what where any all each every only also still even just again after before because instead via per up out t s
doesn isn don aren cannot missing lack 情况 报错 block use using used call cause lead make get allow possible possibly potential risk bug issue
problem fault wrong incorrect incorrectly properly correctly function method code variable value parameter param argument arg
result return error exception check handle crash panic add fix need resource happen occur directly always unsafe vulnerable vulnerability attack attacker
可能 导致 没有 缺少 缺失 存在 问题 风险 函数 方法 代码 变量 参数 返回值 返回 结果 错误 异常 检查 处理 使用 调用 直接 进行 应该 需要 可以
崩溃 漏洞 攻击 造成 仍然 正确 的 了 在 是 未 不 会 被 时 对 中 和 与 把 将 为 有 后 就 也 都 可 从 到 值 没 做 仍`;
