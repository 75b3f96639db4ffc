import type { VNode } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { Route, Switch, useLocation } from "wouter-preact";
import { Toasts } from "./actions/toasts.tsx";
import { useTitle } from "./lib/hooks.ts";
import { t } from "./lib/language.ts";
import { language } from "./lib/preferences.ts";
import { session } from "./lib/session.ts";
import { useShared } from "./lib/shared-value.ts";
import { Gate } from "./pages/gate.tsx";
import { Goal } from "./pages/goal.tsx";
import { Home } from "./pages/home.tsx";
import { Absent, Page } from "./pages/page.tsx";
import { Todo } from "./pages/todo.tsx";
import { TopBar } from "./pages/top-bar.tsx";
import { Turn } from "./pages/turn.tsx";

/** After Back or Forward, the browser puts the reader where they were. */
let isReturning = false;
for (const way of ["popstate", "pushState"])
  addEventListener(way, () => {
    isReturning = way === "popstate";
  });

function SignedOut(): VNode {
  useTitle(t`This page needs its link`);
  return (
    <Page>
      <div class="welcome">
        <h1>{t`This page needs its link`}</h1>
        <p>{t`Open the link that this command prints. It carries a token, which is new at each start.`}</p>
        <code class="command">pawl dashboard</code>
        <p class="muted">{t`Once it is open in this browser, this tab goes on where it was.`}</p>
      </div>
    </Page>
  );
}

function Routes(): VNode {
  const [path] = useLocation();
  const [error, recover] = useErrorBoundary();
  useLayoutEffect(() => void (error && recover()), [path]);
  if (error)
    return <Absent on={{ fault: { code: "unexpected", message: String(error), hint: t`Reload the page.` } }} />;
  const unknown = {
    code: "unknown_route",
    message: t`There is no page at this address.`,
    hint: t`Check the link, or search.`,
  };
  return (
    <Switch>
      <Route path="/" component={Home} />
      <Route path="/goals/:id/:tab?">{({ id, tab }): VNode => <Goal key={id} id={id} tab={tab} />}</Route>
      <Route path="/todos/:id">{({ id }): VNode => <Todo key={id} id={id} />}</Route>
      <Route path="/turns/:id">{({ id }): VNode => <Turn key={id} id={id} />}</Route>
      <Route path="/gates/:id">{({ id }): VNode => <Gate key={id} id={id} />}</Route>
      <Route>
        <Absent on={{ fault: unknown }} />
      </Route>
    </Switch>
  );
}

export function App(): VNode {
  useShared(language);
  const token = useShared(session)?.token;
  const main = useRef<HTMLElement>(null);
  // A goal's views are one page, on which the focus stays with the tabs.
  const page = useLocation()[0].split("/", 3).join("/");
  const last = useRef(page);
  useLayoutEffect(() => {
    if (last.current === page) return;
    last.current = page;
    if (!isReturning) scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [page]);
  return (
    <>
      <a class="skip button" href="#main">
        {t`Skip to the page`}
      </a>
      <TopBar />
      <main id="main" ref={main} tabIndex={-1}>
        {token === undefined ? <SignedOut /> : <Routes key={token} />}
      </main>
      <Toasts />
    </>
  );
}
