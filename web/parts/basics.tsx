import { type ComponentChildren, createContext, type JSX, type VNode } from "preact";
import { useContext } from "preact/hooks";
import { Link as RouterLink } from "wouter-preact";
import { MINUTE } from "../../src/kernel/duration.ts";
import type { Paged } from "../../src/operations/pages/page.ts";
import type { Fault } from "../lib/api.ts";
import { moment, number, relative } from "../lib/format.ts";
import { useNow } from "../lib/hooks.ts";
import { t } from "../lib/language.ts";

/** A report is one file that is read later: it has nowhere to link to, and no "now". */
export const IsReport = createContext(false);

export type Tone = "good" | "warn" | "bad" | "accent" | "plain";

export type Worded = [words: string, tone: Tone];

export interface Parent {
  children?: ComponentChildren;
}

export function hrefOf(kind: "goal" | "todo" | "turn" | "gate", id: string, tab = ""): string {
  return `/${kind}s/${encodeURIComponent(id)}${tab && `/${tab}`}`;
}

export function Link({ href, ...rest }: JSX.HTMLAttributes<HTMLElement> & { href: string }): VNode {
  return useContext(IsReport) ? <span {...rest} /> : <RouterLink href={href} draggable={false} {...(rest as object)} />;
}

export function Time({ at }: { at: string }): VNode {
  const [isReport, now] = [useContext(IsReport), useNow(MINUTE / 2)];
  return (
    <time dateTime={at} title={moment(at)}>
      {isReport ? moment(at) : relative(at, now)}
    </time>
  );
}

export function Badge({ tone = "plain", children }: Parent & { tone?: Tone }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function StateBadge({ of: [words, tone] }: { of: Worded }): VNode {
  return <Badge tone={tone}>{words}</Badge>;
}

/** Short facts on a line, with a dot between them. */
export function Meta({ children }: { children: ComponentChildren[] }): VNode {
  return <div class="meta">{children.flat().map((child) => child && <span>{child}</span>)}</div>;
}

interface SectionProps extends Parent {
  title: string;
  count?: number | undefined;
  aside?: ComponentChildren;
}

export function Section({ title, count, aside, children }: SectionProps): VNode {
  return (
    <section class="section">
      <div class="section-head">
        <h2>
          {title} {count !== undefined && <span class="count">{number(count)}</span>}
        </h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

export function Empty({ children, command }: Parent & { command?: string }): VNode {
  return (
    <div class="empty">
      <p>{children}</p>
      {command && !useContext(IsReport) && <code class="command">{command}</code>}
    </div>
  );
}

/** What can scroll must be within the keyboard's reach. */
export function Scroller({ label, ...rest }: JSX.HTMLAttributes<HTMLDivElement> & { label: string }): VNode {
  // biome-ignore lint/a11y: see above
  return <div role="group" aria-label={label} tabIndex={0} {...rest} class={`scroller ${rest.class ?? ""}`} />;
}

export function Output({ text, label }: { text: string; label: string }): VNode {
  return (
    <Scroller label={label} class="output">
      <pre>{text.trimEnd() || t`(no output)`}</pre>
    </Scroller>
  );
}

interface FaultProps {
  fault: Pick<Fault, "message" | "hint" | "output">;
  /** It was there before the reader came, so it is not announced. */
  isStanding?: boolean;
}

export function FaultNotice({ fault: { message, hint, output }, isStanding }: FaultProps): VNode {
  return (
    <div class="notice bad" role={isStanding ? undefined : "alert"}>
      <strong class="prose">{message}</strong>
      <p class="prose">{hint}</p>
      {output && <Output text={output} label={t`The check's output`} />}
    </div>
  );
}

/** An agent's own words, set apart from all that Pawl saw for itself. */
export function Claim({ children, by = t`The agent says` }: Parent & { by?: string }): VNode {
  return (
    <figure class="claim">
      <figcaption>
        {by} · {t`a claim, not proof`}
      </figcaption>
      <blockquote class="prose">{children}</blockquote>
    </figure>
  );
}

/** Those with no value are left out. */
export function Facts({ rows }: { rows: [name: string, value: ComponentChildren][] }): VNode {
  return (
    <dl class="facts">
      {rows.map(
        ([name, value]) =>
          (value || value === 0) && (
            <div>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** With no way to turn the page, it only says what is left out. */
export function Pager({ of, turn }: { of: Paged<unknown>; turn?: ((page: number) => void) | undefined }): VNode | null {
  const { page, size, total, rows } = of;
  if (total <= size) return null;
  const [first, last] = [(page - 1) * size + 1, Math.ceil(total / size)];
  const turnTo = (to: number, pressed: HTMLElement): void => {
    // A page is read from its start, and these buttons are at its end.
    const list = pressed.closest(".card-diff, .section, .page");
    list?.scrollTo(0, 0);
    if (list && list.getBoundingClientRect().top < 0) list.scrollIntoView();
    turn?.(to);
  };
  const button = (to: number, mark: string, label: string): VNode => {
    const isThere = to < 1 || to > last || to === page;
    return (
      <button
        type="button"
        class="icon-button"
        aria-label={label}
        title={label}
        aria-disabled={isThere}
        onClick={({ currentTarget }): void => void (isThere || turnTo(to, currentTarget))}
      >
        {mark}
      </button>
    );
  };
  return (
    <div class="pager">
      <span>{t`${number(first)}–${number(first + rows.length - 1)} of ${number(total)}`}</span>
      {turn && [
        last > 2 && button(1, "«", t`First page`),
        button(page - 1, "‹", t`Previous page`),
        button(page + 1, "›", t`Next page`),
        last > 2 && button(last, "»", t`Last page`),
      ]}
    </div>
  );
}

/** Each row starts with its name. */
export function Figures({
  label,
  heads,
  rows,
}: {
  label: string;
  heads: string[];
  rows: ComponentChildren[][];
}): VNode {
  return (
    <Scroller label={label} class="panel">
      <table>
        <thead>
          <tr>
            {heads.map((head) => (
              <th scope="col">{head}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>{row.map((cell, i) => (i === 0 ? <th scope="row">{cell}</th> : <td>{cell}</td>))}</tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
