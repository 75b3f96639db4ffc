import { diffWordsWithSpace } from "diff";
import type { VNode } from "preact";
import type { Change, Term } from "../../src/kernel/spec/terms.ts";
import type { RevisionRow } from "../../src/operations/pages/contract.ts";
import { t } from "../lib/language.ts";
import { Badge, Facts, Meta, Time } from "./basics.tsx";
import { termWords } from "./words.ts";

/** Past this many differing words, the two texts are shown whole. */
const MOST_EDITS = 200;

function nameOf({ name, id }: Term): string {
  return id === null ? termWords(name) : `${id} · ${termWords(name)}`;
}

function textOf({ name, text }: Term): string {
  return name === "Scope" && text === "the whole project" ? t`the whole project` : text;
}

export function Terms({ terms }: { terms: Term[] }): VNode {
  const valuesOf = (name: string): VNode[] =>
    terms.filter((term) => nameOf(term) === name).map((term) => <p class="prose">{textOf(term)}</p>);
  return (
    <div class="panel terms">
      <Facts rows={[...new Set(terms.map(nameOf))].map((name) => [name, valuesOf(name)])} />
    </div>
  );
}

function Difference({ change }: { change: Change }): VNode {
  const text = textOf(change);
  if (change.was === null) return change.change === "added" ? <ins>+ {text}</ins> : <del>− {text}</del>;
  const parts = diffWordsWithSpace(change.was, text, { maxEditLength: MOST_EDITS }) ?? [
    { value: change.was, added: false, removed: true },
    { value: text, added: true, removed: false },
  ];
  return (
    <>{parts.map(({ value, added, removed }) => (added ? <ins>{value}</ins> : removed ? <del>{value}</del> : value))}</>
  );
}

function Revision({ row, inForce }: { row: RevisionRow; inForce: number | null }): VNode {
  const { revision, changes, total_changes, is_confirmed, by, at } = row;
  const left = total_changes - (changes?.length ?? 0);
  return (
    <li class="panel terms">
      <div class="row">
        <h3>{t`Revision ${revision}`}</h3>
        <div class="grow">
          <Meta>
            {by === "owner" ? t`the owner` : by}
            <Time at={at} />
          </Meta>
        </div>
        {revision === inForce ? (
          <Badge tone="accent">{t`In force`}</Badge>
        ) : (
          !is_confirmed && <Badge>{t`Not confirmed`}</Badge>
        )}
      </div>
      {changes?.length ? (
        <Facts
          rows={changes.map((change) => [
            nameOf(change),
            <span class="prose">
              <Difference change={change} />
            </span>,
          ])}
        />
      ) : (
        <p class="note">{changes ? t`No term changed.` : t`The first revision.`}</p>
      )}
      {left > 0 && <p class="note">{t`And ${t.count(left, "more change", "more changes")}.`}</p>}
    </li>
  );
}

export function Revisions({ rows, inForce }: { rows: RevisionRow[]; inForce: number | null }): VNode {
  return (
    <ol class="stack">
      {rows.map((row) => (
        <Revision key={row.revision} row={row} inForce={inForce} />
      ))}
    </ol>
  );
}
