/** A stretch of a text that a rule takes for private. */
export interface Span {
  start: number;
  end: number;
  rule: string;
}

export const MASK = "[masked]";

/** Those of every shape. */
const LEADS: string[] = [];

/** Finds text that starts with one of `leads`. Compiling a search would slow every command, so it waits until a lead is seen. */
function shape(leads: string, rest: RegExp): (text: string) => Iterable<RegExpExecArray> {
  const starts = leads.split(" ");
  LEADS.push(...starts);
  return (text) => {
    const seen = starts.filter((lead) => text.includes(lead));
    if (seen.length === 0) return [];
    return text.matchAll(new RegExp(`(?:${seen.join("|").replaceAll(".", "\\.")})${rest.source}`, "gm"));
  };
}

/**
 * Each kind of token, and the length from which it is a finding. A shorter one may have been clipped, so it is still masked.
 * These need nothing loaded, and find what secretlint does not: other vendors, and a token that follows a Chinese word or `\n`.
 */
const TOKENS = [
  ["github", shape("ghp_ gho_ ghu_ ghs_ ghr_", /[A-Za-z\d]{12,}/), 40],
  ["github", shape("github_pat_", /\w{20,}/), 80],
  ["gitlab", shape("glpat-", /[\w-]{12,}/), 26],
  ["anthropic", shape("sk-ant-", /[\w-]{12,}/), 48],
  ["model-key", shape("sk- xai- gsk_", /(?=[\w-]{0,40}?[A-Za-z\d]{16})[\w-]{20,}/), 35],
  ["aws", shape("AKIA ASIA", /(?=(?<=AKIA)|[A-Z]{0,15}\d)[A-Z\d]{16}(?![A-Za-z\d+/])/), 20],
  ["google", shape("AIza GOCSPX-", /[\w-]{28,35}(?![\w+/-])/), 35],
  ["stripe", shape("sk_live_ rk_live_", /[A-Za-z\d]{12,}/), 32],
  ["slack", shape("xox", /[abeprs]-\d[A-Za-z\d-]{10,}/), 40],
  ["npm", shape("npm_", /[A-Za-z\d]{24,}/), 40],
  ["pypi", shape("pypi-AgE", /[\w-]{20,}/), 60],
  ["huggingface", shape("hf_", /[A-Za-z]{30,}/), 37],
] as const;

const INSIDE_A_WORD = /[A-Za-z\d]$(?<!\\[nrt]|%[\dA-F]{2})/;
const PLACEHOLDER = /example|x{6}|your|dummy|fake|placeholder/i;

/** A key is taken line by line, however it is quoted, so that no other words can hide between its first line and its last. */
const BREAK = /(?:\\{1,4}[rn]|[\s"',+>│#*]){0,40}/.source;
const LABEL = "[A-Z\\d ]{0,12}PRIVATE KEY(?: BLOCK)?-----";
const PRIVATE_KEY = new RegExp(
  `-----BEGIN ${LABEL}(?:${BREAK}(?:Proc-Type|DEK-Info|Version|Comment): [\\w ,.-]{1,60}(?![\\w ,.-])){0,3}` +
    `(?=${BREAK}[A-Za-z\\d+/]{40})(?:${BREAK}[A-Za-z\\d+/=]{16,}){1,300}(?:(?:${BREAK}[A-Za-z\\d+/=]{1,15}\\b=*){0,2}?${BREAK}-----END ${LABEL})?`,
  "g",
);

/** Too often harmless to refuse a turn for, but not worth showing. No group takes what a shell would act on. */
const LIKELY = [
  shape("://", /[^\s:/@]{0,100}:(?!\$|\d+…)([^\s@/`'"()<>|;&[…]{1,200})(?=[@…])/),
  shape("Bearer bearer Authorization:", /(?: Basic| token)? (?=[\w.~+/-]{0,40}\d)([\w.~+/=-]{16,})/),
  shape(
    "TOKEN= SECRET= PASSWORD= API_KEY= ACCESS_KEY= SECRET_KEY= _authToken= password= token= api_key= api-key=",
    /["']?(?=[\w.+/-]{0,40}\d)([\w.+/=-]{8,})/,
  ),
  shape(
    "shpat_ shpca_ shppa_ shpss_ lin_api_ dckr_pat_ figd_ glsa_ glc_ ntn_ ops_ey vcp_ vck_ hvs. hvb.",
    /(?=[\w-]{0,20}\d)([\w+/=-]{24,})/,
  ),
  shape("eyJ SG.", /([\w-]{10,500}\.[\w-]{20,}(?:\.[\w-]+)?)/),
  shape("hooks.slack.com/services/", /([\w/]{20,})/),
];

/** Most texts have none, and one search for all is many times quicker than one for each. */
const ANY_LEAD = new RegExp([...LEADS, "PRIVATE KEY"].join("|"));

/** One line of a private key, which is how progress shows it. */
const KEY_LINE = /(?<!\S)([A-Za-z\d+/]{64}(?:[A-Za-z\d+/]{6})?)$/gm;

function keyLines(text: string): RegExpExecArray[] {
  const isMixed = ([row]: RegExpExecArray): boolean => /[a-z]/.test(row) && row.replace(/[^A-Z]/g, "").length >= 12;
  return text.length < 64 ? [] : [...text.matchAll(KEY_LINE)].filter(isMixed);
}

export function spanOf(match: RegExpExecArray, rule: string): Span {
  return { start: match.index, end: match.index + match[0].length, rule };
}

/** Well-known tokens and private keys. Those that are `sure` are whole, and no placeholder. */
export function knownSecrets(text: string): (Span & { sure: boolean })[] {
  const found = [];
  for (const [rule, find, whole] of TOKENS) {
    for (const match of find(text)) {
      const sure = match[0].length >= whole && !PLACEHOLDER.test(match[0]);
      const isInside = INSIDE_A_WORD.test(text.slice(Math.max(0, match.index - 3), match.index));
      if (!isInside || (sure && rule === "github")) found.push({ ...spanOf(match, rule), sure });
    }
  }
  const keys = text.includes("PRIVATE KEY") ? [...text.matchAll(PRIVATE_KEY)] : [];
  return [...found, ...keys.map((match) => ({ ...spanOf(match, "privatekey"), sure: true }))];
}

const SECRET_ENDINGS = (
  "KEY TOKEN SECRET PASSWORD PASSWD PASS PASSPHRASE CREDENTIAL CREDENTIALS AUTH _PAT _PWD " +
  "WEBHOOK WEBHOOK_URL _HEADERS KEY_BASE TOKEN_BEDROCK"
).split(" ");

function holdsSecret(name: string, value: string): boolean {
  if (!SECRET_ENDINGS.some((ending) => name.endsWith(ending)) || /(CACHE|PUBLIC|SORT)_KEY/.test(name)) return false;
  // Many a variable called a key only names something, as a project's key does.
  const isName = /(?<!API|SECRET|ACCESS|PRIVATE)_KEY$/.test(name) && /^[a-z]+\d?([-_.:][a-z]+\d?)+$/.test(value);
  return !isName && !/^(~|\.|\/[a-z]+|\/Users)\//.test(value);
}

function passwordsIn(url: string): string[] {
  const password = /^[\w+]+:\/\/(?:[^:/@]*:([^/]+)@|.*[?&]password=([^&]+))/.exec(url)?.slice(1).join("");
  const unescaped = password?.replace(/%([2-7][\da-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  return password && unescaped ? [password, unescaped] : [];
}

/** The secrets in an environment. A short word such as `postgres` is left out, since masking it would garble all else. */
export function secretValues(env: Readonly<Record<string, string | undefined>>): string[] {
  const values = Object.entries(env).flatMap(([name, value = ""]) => [
    ...(value.includes("://") ? passwordsIn(value) : []),
    ...(holdsSecret(name.toUpperCase(), value) ? value.split("\n") : []),
  ]);
  const telling = values
    .map((value) => value.trim())
    .filter((value) => value.length >= (/^([a-z_-]*|\d*)$/i.test(value) ? 12 : 7) && !value.startsWith("-----"));
  return [...new Set(telling.flatMap((value) => [value, JSON.stringify(value).slice(1, -1)]))];
}

/** Where `values` stand, whole or clipped with an ellipsis. */
export function valueSpans(text: string, values: readonly string[]): Span[] {
  const spans: Span[] = [];
  for (const value of values) {
    const lead = value.slice(0, 8);
    for (let start = text.indexOf(lead); start >= 0; start = text.indexOf(lead, start + 1)) {
      let end = start;
      while (end - start < value.length && text[end] === value[end - start]) end++;
      if (end - start === value.length || text[end] === "…") spans.push({ start, end, rule: "environment" });
    }
  }
  return spans;
}

const STAND_IN =
  /^["']?([$<[*]|%[s(])|^(some|my|your|test|db|app|dev|root|random)?[_-]?(pass|password|secret(password)?|changeme|example|token)?(123)?$/i;
const LOCAL_DEFAULT = /:[^A-Z:]{1,11}@(localhost|127\.0\.0\.1)\b/;

/** Whether the password in a URL is one that examples and local test databases use. */
export function isStandIn(user: string | undefined, password: string, url: string): boolean {
  return password === user || STAND_IN.test(password) || LOCAL_DEFAULT.test(url);
}

/** A check that names its test database must reach the agent as it can be run. */
function isLocalLogin({ 0: login, 1: password = "", index, input }: RegExpExecArray): boolean {
  const url = input.slice(index, index + login.length + 11);
  return login.startsWith("://") && isStandIn(login.slice(3, -password.length - 1), password, url);
}

/** All that is masked by its shape alone. */
export function secretSpans(text: string): Span[] {
  if (!ANY_LEAD.test(text) && keyLines(text).length === 0) return [];
  const likely = [
    ...LIKELY.flatMap((find) => [...find(text)]).filter((match) => !isLocalLogin(match)),
    ...keyLines(text),
  ].map((match) => {
    const { end, rule } = spanOf(match, "likely");
    return { start: end - match.slice(1).join("").length, end, rule };
  });
  return [...knownSecrets(text), ...likely];
}

/** In order, with each span that overlaps an earlier one joined to it. */
export function joined(spans: readonly Span[]): Span[] {
  const apart: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const last = apart.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else apart.push({ ...span });
  }
  return apart;
}

export function withMasks(text: string, spans: readonly Span[]): string {
  const apart = joined(spans);
  const before = apart.map(({ start }, i) => text.slice(apart[i - 1]?.end ?? 0, start) + MASK);
  return before.join("") + text.slice(apart.at(-1)?.end ?? 0);
}
