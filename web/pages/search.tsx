import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useLocation } from "wouter-preact";
import { SIZE } from "../../src/kernel/limits.ts";
import type { Hit } from "../../src/operations/pages/search.ts";
import { Dialog } from "../actions/dialog.tsx";
import { type Answer, at, call } from "../lib/api.ts";
import { t } from "../lib/language.ts";
import { FaultNotice, hrefOf } from "../parts/basics.tsx";

const TYPING_MS = 120;

function hrefOfHit({ kind, id, goal }: Hit): string {
  return kind === "finding" || kind === "note" ? hrefOf("goal", goal, `${kind}s`) : hrefOf(kind, id);
}

export function Search({ close }: { close: () => void }): VNode {
  const [, navigate] = useLocation();
  const [query, setQuery] = useState("");
  const [found, setFound] = useState<Answer<{ hits: Hit[] }> & { query: string }>();
  const [chosen, choose] = useState(0);
  const [isEntered, setEntered] = useState(false);
  const hits = (query && found?.data?.hits) || [];
  const open = (hit: Hit | undefined): void => {
    if (!hit) return;
    close();
    navigate(hrefOfHit(hit));
  };

  useEffect(() => {
    let isLatest = query !== "";
    const timer = setTimeout(async () => {
      const answer = isLatest && (await call<{ hits: Hit[] }>(at`search?q=${query.toWellFormed()}`));
      if (answer && isLatest) setFound({ ...answer, query });
    }, TYPING_MS);
    return (): void => {
      isLatest = false;
      clearTimeout(timer);
    };
  }, [query]);
  // Enter may come before the answer does, and is then meant for that answer.
  useEffect(() => {
    if (isEntered && found?.query === query) open(hits[chosen]);
  }, [isEntered, found]);
  useEffect(() => document.getElementById(`hit-${chosen}`)?.scrollIntoView({ block: "nearest" }), [chosen]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || (!by && event.key !== "Enter")) return;
    event.preventDefault();
    if (by) choose((chosen + by + hits.length) % hits.length || 0);
    else setEntered(true);
  };
  const kinds = { goal: t`Goal`, todo: t`Todo`, turn: t`Turn`, gate: t`Gate`, finding: t`Finding`, note: t`Note` };
  return (
    <Dialog title={t`Search`} close={close} class="search">
      <input
        role="combobox"
        aria-label={t`Search`}
        aria-expanded={hits.length > 0}
        aria-controls="hits"
        aria-activedescendant={hits[chosen] && `hit-${chosen}`}
        placeholder={t`Goals, todos, gates, findings, notes, or an id`}
        maxLength={SIZE.title}
        onKeyDown={onKeyDown}
        onInput={({ currentTarget }): void => {
          setQuery(currentTarget.value.trim());
          choose(0);
          setEntered(false);
        }}
      />
      <div id="hits" role="listbox" aria-label={t`Search`} hidden={hits.length === 0}>
        {hits.map((hit, i) => (
          // biome-ignore lint/a11y: the focus and the keys stay with the box that is typed in
          <div id={`hit-${i}`} role="option" class="row" aria-selected={i === chosen} onClick={(): void => open(hit)}>
            <span class="muted kind">{kinds[hit.kind]}</span>
            <span class="grow cut">{hit.title}</span>
            <span class="muted cut">{hit.goal}</span>
          </div>
        ))}
      </div>
      <div role="status">
        {found?.query === query && found.data?.hits.length === 0 && <p class="note">{t`Nothing was found.`}</p>}
      </div>
      {query && found?.fault && <FaultNotice fault={found.fault} />}
    </Dialog>
  );
}
