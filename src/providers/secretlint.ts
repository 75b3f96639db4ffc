import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { isStandIn, type Span } from "../kernel/leaks/secrets.ts";

interface Report {
  range: [number, number];
  /** The values that its message would name. */
  message: Record<string, string>;
}

/** The part of a rule's interface that the pinned preset uses. */
interface Rule {
  meta: { id: string };
  create(context: object, options: object): { file(source: object): void };
}

/**
 * The rules of the pinned preset, in its order. Each finds nothing in a text that has none of its leads, and is slow to load
 * and compile, so it waits until one is seen. `filter-comments` is left out: an agent can write `secretlint-disable`.
 */
export const RULE_LEADS: Record<string, string[]> = {
  aws: ["SECRET", "secret", "Secret"],
  gcp: ["PRIVATE KEY"],
  privatekey: ["PRIVATE KEY"],
  npm: ["npm_", "_authToken=", "x-oauth-basic"],
  basicauth: ["://"],
  slack: ["xox", "xapp-", "://"],
  sendgrid: ["SG."],
  shopify: ["shppa_", "shpca_", "shpat_", "shpss_"],
  github: ["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
  gitlab: ["glpat-"],
  grafana: ["glc_", "glsa_"],
  openai: ["T3BlbkFJ"],
  anthropic: ["sk-ant-"],
  groq: ["gsk_"],
  huggingface: ["hf_"],
  linear: ["lin_api_"],
  notion: ["ntn_"],
  "1password": ["ops_ey"],
  "database-connection-string": ["://"],
  "hashicorp-vault": ["hvs.", "hvb.", "hvr."],
  vercel: ["vcp_", "vci_", "vca_", "vcr_", "vck_"],
  databricks: ["dapi"],
  docker: ["dckr_pat_"],
  figma: ["figd_"],
};

const URL_PASSWORD = /^[\w:+]+:\/\/([^:]*):([^@]*)@/;

/** Narrows a report to the secret itself. Nothing if it only stands in for one. */
function spanIn(text: string, { range: [from, to], message }: Report, rule: string): Span | undefined {
  // Some rules give the secret's length, but the start of the name before it.
  const secret = Object.values(message).find((value) => value.length === to - from) ?? text.slice(from, to);
  const start = Math.max(from, text.indexOf(secret, from));
  const [login, user, password = secret] = URL_PASSWORD.exec(secret) ?? [];
  const end = start + (login ? login.length - 1 : secret.length);
  return isStandIn(user, password, secret) ? undefined : { start: end - password.length, end, rule };
}

const valuesOnly = (_id: string, values: object): object => values;

/** A rule is called directly: secretlint's engine keeps a timing record of every call for ever, which a runner cannot afford. */
function reportsOf(name: string, source: { content: string; filePath: string }): Report[] {
  const reports: Report[] = [];
  const context = {
    createTranslator: (): unknown => valuesOnly,
    report: (report: Report): number => reports.push(report),
  };
  const rule = (rules as unknown as Rule[]).find(({ meta }) => meta.id === `@secretlint/secretlint-rule-${name}`);
  rule?.create(context, {}).file(source);
  return reports;
}

const LEADS = Object.entries(RULE_LEADS);

/** What the rules of secretlint's recommended preset find. */
export function secretlintSpans(content: string, filePath = "text"): Span[] {
  return LEADS.filter(([, leads]) => leads.some((lead) => content.includes(lead))).flatMap(([name]) =>
    reportsOf(name, { content, filePath }).flatMap((report) => spanIn(content, report, name) ?? []),
  );
}
