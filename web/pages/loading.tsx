import type { ComponentChildren, ComponentType, VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { Paged } from "../../src/operations/pages/page.ts";
import { usePage } from "../lib/hooks.ts";
import { t } from "../lib/language.ts";
import { type Follows, type Loaded, useQuery } from "../lib/query.ts";
import { SharedValue, useShared } from "../lib/shared-value.ts";
import { FaultNotice, Pager } from "../parts/basics.tsx";

export function Waiting({ on: { fault } }: { on: Loaded<unknown> }): VNode {
  return fault ? <FaultNotice fault={fault} /> : <p class="loading">{t`Loading…`}</p>;
}

interface ListProps<Data> {
  path: string;
  /** The page's name in the address, where there are several lists. */
  name?: string;
  /** For what only changes with this, such as the diff of a commit. */
  version?: string;
  children: (data: Data) => ComponentChildren;
}

/** One page of a list, with the way to the others. */
export function Pages<Data extends Paged<unknown>>({ path, name, version, children }: ListProps<Data>): VNode {
  const [page, turn] = usePage(name);
  const follows: Follows = version === undefined ? "change" : "nothing";
  const loaded = useQuery<Data>(`${path}?page=${page}${version === undefined ? "" : `#${version}`}`, follows);
  if (!loaded.data) return <Waiting on={loaded} />;
  return (
    <>
      {children(loaded.data)}
      <Pager of={loaded.data} turn={turn} />
    </>
  );
}

export interface Fetched {
  /** Fetches the code ahead of its use. */
  fetch(): void;
}

/** A component whose code is fetched when it is first shown, to keep the first load small. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> & Fetched {
  const code = new SharedValue<Loaded<ComponentType<Props>>>({});
  const failed = (): void =>
    code.set({ fault: { code: "unreachable", message: t`The dashboard did not answer.`, hint: t`Reload the page.` } });
  const fetch = (): void => void (code.value.data ?? load().then((data) => code.set({ data }), failed));
  const Lazy = (props: Props): VNode => {
    const loaded = useShared(code);
    useEffect(fetch, []);
    return loaded.data ? <loaded.data {...props} /> : <Waiting on={loaded} />;
  };
  return Object.assign(Lazy, { fetch });
}
