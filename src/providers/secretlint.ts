import { isStandIn, type Span } from "../kernel/leaks/secrets.ts";

export type Secretlint = (text: string, file?: string) => Span[];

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

let loaded: Promise<Secretlint> | undefined;

/**
 * The rules of secretlint's recommended preset, called directly: its engine keeps a timing record of every call for ever,
 * which a runner cannot afford. The rule that obeys `secretlint-disable` comments is left out, since an agent can write one.
 */
export function loadSecretlint(): Promise<Secretlint> {
  loaded ??= import("@secretlint/secretlint-rule-preset-recommend").then(({ rules }): Secretlint => {
    let reports: Report[] = [];
    const context = {
      createTranslator: () => (_id: string, values: object) => values,
      report: (report: Report): number => reports.push(report),
    };
    const scanners = (rules as unknown as Rule[])
      .map((rule) => ({ name: rule.meta.id.replace("@secretlint/secretlint-rule-", ""), rule }))
      .filter(({ name }) => name !== "filter-comments")
      .map(({ name, rule }) => ({ name, scanner: rule.create(context, {}) }));
    return (content: string, filePath = "text"): Span[] =>
      scanners.flatMap(({ name, scanner }) => {
        scanner.file({ content, filePath });
        const spans = reports.flatMap((report) => spanIn(content, report, name) ?? []);
        reports = [];
        return spans;
      });
  });
  return loaded;
}
