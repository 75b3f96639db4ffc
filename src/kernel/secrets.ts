/** A stretch of a text that a rule takes for private. */
export interface Span {
  start: number;
  end: number;
  rule: string;
}

export const MASK = "[masked]";

/**
 * Each kind of token, and the length from which it is a finding. A shorter one may have been clipped, so it is still masked.
 * These need nothing loaded, and find what secretlint does not: other vendors, and a token that follows a Chinese word or `\n`.
 */
const TOKENS: readonly [rule: string, shape: RegExp, whole: number][] = [
  ["github", /gh[pousr]_[A-Za-z\d]{12,}|github_pat_\w{20,}/, 40],
  ["gitlab", /glpat-[\w-]{12,}/, 26],
  ["anthropic", /sk-ant-[\w-]{12,}/, 48],
  ["model-key", /(?:sk-|xai-|gsk_)(?=[\w-]{0,40}?[A-Za-z\d]{16})[\w-]{20,}/, 35],
  ["aws", /(?:AKIA|ASIA(?=[A-Z]{0,15}\d))[A-Z\d]{16}(?![A-Za-z\d+/])/, 20],
  ["google", /AIza[\w-]{35}(?![\w+/-])|GOCSPX-[\w-]{20,}/, 35],
  ["stripe", /[sr]k_live_[A-Za-z\d]{12,}/, 32],
  ["slack", /xox[abeprs]-\d[A-Za-z\d-]{10,}/, 40],
  ["npm", /npm_[A-Za-z\d]{24,}/, 40],
  ["pypi", /pypi-AgE[\w-]{20,}/, 60],
  ["huggingface", /hf_[A-Za-z]{30,}/, 37],
];

const TOKEN = new RegExp(TOKENS.map(([, shape]) => `(${shape.source})`).join("|"), "g");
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
const LIKELY = new RegExp(
  [
    /:\/\/[^\s:/@]{0,100}:(?!\$|\d+…)([^\s@/`'"()<>|;&[…]{1,200})(?=[@…])/,
    /(?:[Bb]earer|Authorization: (?:Basic|token)) (?=[\w.~+/-]{0,40}\d)([\w.~+/=-]{16,})/,
    /(?:TOKEN|SECRET|PASSWORD|(?:API|ACCESS|SECRET)_KEY|_authToken|[?&-](?:password|token|api[_-]key))=["']?(?=[\w.+/-]{0,40}\d)([\w.+/=-]{8,})/,
    /\b(eyJ[\w-]{10,500}\.eyJ[\w.-]{20,})/,
    /\b((?:shp(?:at|ca|pa|ss)_|lin_api_|dckr_pat_|figd_|glsa_|glc_|ntn_|ops_ey|vc[acikpr]_|dapi|SG\.|hv[brs]\.)(?=[\w.-]{0,20}\d)[\w.+/=-]{24,})/,
    /hooks\.slack\.com\/services\/([\w/]{20,})/,
    // One line of a private key, which is how progress shows it.
    /(?:^| )(?=(?:[a-z\d+/]{0,20}[A-Z]){12})(?=[A-Z\d+/]{0,30}[a-z])([A-Za-z\d+/]{64}(?:[A-Za-z\d+/]{6})?)$/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gm",
);

export function spanOf(match: RegExpExecArray, rule: string): Span {
  return { start: match.index, end: match.index + match[0].length, rule };
}

/** Well-known tokens and private keys. Those that are `sure` are whole, and no placeholder. */
export function knownSecrets(text: string): (Span & { sure: boolean })[] {
  const found = [];
  for (const match of text.matchAll(TOKEN)) {
    const [rule = "", , whole = 0] = TOKENS[match.indexOf(match[0], 1) - 1] ?? [];
    const sure = match[0].length >= whole && !PLACEHOLDER.test(match[0]);
    const isInside = INSIDE_A_WORD.test(text.slice(Math.max(0, match.index - 3), match.index));
    if (!isInside || (sure && rule === "github")) found.push({ ...spanOf(match, rule), sure });
  }
  const keys = text.includes("PRIVATE KEY") ? [...text.matchAll(PRIVATE_KEY)] : [];
  return [...found, ...keys.map((match) => ({ ...spanOf(match, "privatekey"), sure: true }))];
}

const SECRET_NAME =
  /(?<!CACHE_|PUBLIC_|SORT_)(KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASS|PASSPHRASE|CREDENTIALS?|AUTH|_PAT|_PWD|WEBHOOK(_URL)?|_HEADERS|KEY_BASE|TOKEN_BEDROCK)$/i;

function passwordsIn(url: string): string[] {
  const password = /^[\w+]+:\/\/(?:[^:/@]*:([^/]+)@|.*[?&]password=([^&]+))/.exec(url)?.slice(1).join("");
  const unescaped = password?.replace(/%([2-7][\da-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  return password && unescaped ? [password, unescaped] : [];
}

/** The secrets in an environment. A short word such as `postgres` is left out, since masking it would garble all else. */
export function secretValues(env: Readonly<Record<string, string | undefined>>): string[] {
  const values = Object.entries(env).flatMap(([name, value = ""]) => [
    ...passwordsIn(value),
    ...(SECRET_NAME.test(name) && !/^(~|\.|\/[a-z]+|\/Users)\//.test(value) ? value.split("\n") : []),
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

/** All that is masked by its shape alone. */
export function secretSpans(text: string): Span[] {
  const likely = Array.from(text.matchAll(LIKELY), (match) => {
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
