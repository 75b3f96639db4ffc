import type { VNode } from "preact";
import { SIZE } from "../../src/kernel/limits.ts";
import { useTitle } from "../lib/hooks.ts";
import { t } from "../lib/language.ts";
import type { Loaded } from "../lib/query.ts";
import { hrefOf, Link, type Parent } from "../parts/basics.tsx";
import { Waiting } from "./loading.tsx";

/** A page, under the way back to its goal. */
export function Page({ goal, here, children }: Parent & { goal?: string; here?: string }): VNode {
  return (
    <div class="page">
      {here !== undefined && (
        <nav class="crumbs" aria-label={t`Where you are`}>
          <Link href="/">{t`Home`}</Link>
          {goal !== undefined && <Link href={hrefOf("goal", goal)}>{goal}</Link>}
          <span aria-current="page">{here}</span>
        </nav>
      )}
      {children}
    </div>
  );
}

/** A page that has yet to come, or cannot. */
export function Absent({ on }: { on: Loaded<unknown> }): VNode {
  const title = !on.fault
    ? t`Loading…`
    : on.fault.code.startsWith("unknown_")
      ? t`Not found`
      : t`This page cannot be shown`;
  useTitle(title);
  return (
    <Page>
      <h1 class={on.fault ? "" : "unseen"}>{title}</h1>
      <Waiting on={on} />
      {on.fault && (
        <p>
          <Link href="/" class="button">
            {t`Home`}
          </Link>
        </p>
      )}
    </Page>
  );
}

export function Title({ children, title }: Parent & { title: string }): VNode {
  useTitle(title.slice(0, 80));
  return (
    <div class="title">
      <h1 class={title.length > SIZE.title ? "long-title clamp" : title.length > 120 ? "long-title" : ""}>{title}</h1>
      {children}
    </div>
  );
}
