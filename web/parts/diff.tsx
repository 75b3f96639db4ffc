import { ChevronRight } from "lucide-preact";
import type { VNode } from "preact";
import { useContext, useMemo, useState } from "preact/hooks";
import type { DiffFile, DiffPage, Hunk } from "../../src/operations/pages/diff.ts";
import { t } from "../lib/language.ts";
import { Badge, Empty, IsReport } from "./basics.tsx";
import { linesOf } from "./diff-lines.ts";

const LINES_AT_ONCE = 200;

function HunkLines({ path, hunk }: { path: string; hunk: Hunk }): VNode {
  const lines = useMemo(() => linesOf(path, hunk), [path, JSON.stringify(hunk)]);
  return (
    <div class="hunk">
      {lines.map(({ mark, was, is, tokens }) => (
        <div class={`line ${{ "+": "added", "-": "removed", "\\": "remark" }[mark] ?? ""}`}>
          <span aria-hidden="true">{was}</span>
          <span aria-hidden="true">{is}</span>
          <span>{mark}</span>
          <code>{tokens.map(({ text, kind }) => (kind ? <span class={kind}>{text}</span> : text))}</code>
        </div>
      ))}
    </div>
  );
}

function File({ file, command }: { file: DiffFile; command: string }): VNode {
  const [most, setMost] = useState(useContext(IsReport) ? Number.POSITIVE_INFINITY : LINES_AT_ONCE);
  const { path, from, change, modes, added, removed, hunks } = file;
  let room = most;
  const shown = (hunks ?? []).flatMap((hunk) => {
    const lines = hunk.lines.slice(0, Math.max(0, room));
    room -= hunk.lines.length;
    return lines.length > 0 ? { ...hunk, lines } : [];
  });
  return (
    <details class="panel file" open>
      <summary class="row">
        <ChevronRight class="chevron" />
        <code class="grow">{from === null ? path : `${from} → ${path}`}</code>
        {modes && <Badge>{modes.join(" → ")}</Badge>}
        {change !== "changed" && <Badge>{{ added: t`New`, deleted: t`Deleted`, renamed: t`Renamed` }[change]}</Badge>}
        <span class="tally" hidden={added === null}>
          <span class="good">+{added}</span> <span class="bad">−{removed}</span>
        </span>
      </summary>
      {shown.map((hunk) => (
        <HunkLines path={path} hunk={hunk} />
      ))}
      {room < 0 && (
        <button type="button" class="show-more" onClick={(): void => setMost(most + 5 * LINES_AT_ONCE)}>
          {t`Show more (${t.count(-room, "line")} left)`}
        </button>
      )}
      {(hunks === null || file.is_cut) && (
        <p class="notice warn">
          {hunks === null
            ? t`This file is binary, or its change is too large to show here.`
            : t`Not all of this change is shown.`}{" "}
          <code>{command}</code>
        </p>
      )}
    </details>
  );
}

export function DiffView({ diff }: { diff: DiffPage }): VNode {
  if (diff.is_missing) return <Empty>{t`The commits are not on this machine, or git no longer has them.`}</Empty>;
  if (diff.total === 0) return <Empty>{t`No file changed.`}</Empty>;
  const command = `git diff ${diff.range?.map((commit) => commit.slice(0, 12)).join(" ")}`;
  return (
    <div class="diff">
      {diff.rows.map((file) => (
        <File key={file.path} file={file} command={command} />
      ))}
    </div>
  );
}
