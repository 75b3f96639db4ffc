import type { VNode } from "preact";
import { clip } from "../../src/kernel/text.ts";
import type { NotesPage } from "../../src/operations/pages/lists.ts";
import type { NoteJson } from "../../src/views/note-json.ts";
import { t } from "../lib/language.ts";
import { Badge, hrefOf, Link, Meta, Time } from "./basics.tsx";

export function Corrections({ corrections }: Pick<NotesPage, "corrections">): VNode {
  return (
    <ul class="panel rows">
      {corrections.map(({ text, at }) => (
        <li class="row top">
          <p class="grow prose">{text}</p>
          <span class="muted">
            <Time at={at} />
          </span>
        </li>
      ))}
    </ul>
  );
}

function Note({ note }: { note: NoteJson }): VNode {
  const { kind, text, by, source, paths, pinned, stale, faded, uses, at } = note;
  const kinds = { lesson: t`lesson`, news: t`news`, correction: t`correction`, dismissal: t`dismissal` };
  return (
    <li class="row top">
      <div class="grow">
        <p class="prose">{text}</p>
        <Meta>
          {kinds[kind]}
          {by === "owner" ? t`the owner` : t`${source.agent ?? t`an agent`} says so`}
          {source.turn !== null && <Link href={hrefOf("turn", source.turn)}>{t`its turn`}</Link>}
          {paths.length > 0 && <code>{clip(paths.join(", "), 120)}</code>}
          {uses > 0 && t`used in ${t.count(uses, "brief")}`}
          <Time at={at} />
        </Meta>
      </div>
      {pinned && <Badge tone="accent">{t`Pinned`}</Badge>}
      {stale && <Badge tone="warn">{t`Its files have changed`}</Badge>}
      {faded && <Badge>{t`Faded`}</Badge>}
    </li>
  );
}

export function Notes({ notes }: { notes: NoteJson[] }): VNode {
  return (
    <ul class="panel rows">
      {notes.map((note) => (
        <Note key={note.id} note={note} />
      ))}
    </ul>
  );
}
