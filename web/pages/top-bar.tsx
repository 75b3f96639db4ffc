import { Keyboard, Search as SearchIcon, SunMoon } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "../actions/dialog.tsx";
import { t } from "../lib/language.ts";
import { connection } from "../lib/live.ts";
import { switchLanguage, switchTheme } from "../lib/preferences.ts";
import { session } from "../lib/session.ts";
import { useShared } from "../lib/shared-value.ts";
import { Badge, Facts, Link } from "../parts/basics.tsx";
import { Logo } from "../parts/logo.tsx";
import { Search } from "./search.tsx";

function Keys({ close }: { close: () => void }): VNode {
  const keys: [string, string][] = [
    [t`Next and previous card or row`, "J K"],
    [t`Answer the card that has the focus`, "1–9"],
    [t`Answer in your own words`, "W"],
    [t`Snooze the card`, "S"],
    [t`Open the card's gate`, "O"],
    [t`Undo`, "U"],
    [t`Search`, "/"],
    [t`Home`, "H"],
    [t`Previous and next view of a goal`, "[ ]"],
    [t`Add a todo`, "N"],
    [t`Steer`, "C"],
  ];
  return (
    <Dialog title={t`Keys`} close={close} class="keys">
      <Facts rows={keys.map(([what, names]) => [what, names.split(" ").map((name) => <kbd>{name}</kbd>)])} />
    </Dialog>
  );
}

function Outage(): VNode {
  const state = useShared(connection);
  const words = {
    lost: t`The connection is lost, so this page may be out of date. Trying again…`,
    fault: t`The store cannot be read, so this page may be out of date. Run pawl doctor.`,
  };
  return (
    <div role="alert">
      {(state === "lost" || state === "fault") && session.value && <p class="outage">{words[state]}</p>}
    </div>
  );
}

export function TopBar(): VNode {
  const [open, setOpen] = useState<"search" | "keys">();
  const close = (): void => setOpen(undefined);
  const isLive = ["opening", "live"].includes(useShared(connection));
  return (
    <header class="top">
      <div class="bar-row">
        <Link href="/" class="brand" data-key="h">
          <Logo /> Pawl
        </Link>
        {session.value?.access === "read" && <Badge>{t`Read-only`}</Badge>}
        <span class="grow" />
        {session.value && (
          <>
            <span class={`state ${isLive ? "good" : "warn"}`}>
              <span class="muted">{isLive ? t`Live` : t`Offline`}</span>
            </span>
            <button
              type="button"
              class="button find"
              data-key="/"
              aria-label={t`Search`}
              onClick={(): void => setOpen("search")}
            >
              <SearchIcon /> <span class="wide-only">{t`Search`}</span> <kbd>/</kbd>
            </button>
          </>
        )}
        <button
          type="button"
          class="button quiet"
          lang={t.language === "en" ? "zh-Hans" : "en"}
          onClick={switchLanguage}
        >
          {t.language === "en" ? "中文" : "English"}
        </button>
        <button
          type="button"
          class="icon-button"
          aria-label={t`Light or dark`}
          title={t`Light or dark`}
          onClick={switchTheme}
        >
          <SunMoon />
        </button>
        <button
          type="button"
          class="icon-button wide-only"
          data-key="?"
          aria-label={t`Keys`}
          title={t`Keys`}
          onClick={(): void => setOpen("keys")}
        >
          <Keyboard />
        </button>
      </div>
      <Outage />
      {open === "search" && <Search close={close} />}
      {open === "keys" && <Keys close={close} />}
    </header>
  );
}
