import type { VNode } from "preact";
import type { DiffPage } from "../../src/operations/pages/diff.ts";
import { lazy, Pages } from "./loading.tsx";

const DiffView = lazy(async () => (await import("../parts/diff.tsx")).DiffView);

interface DiffProps {
  /** The path of the goal, turn or gate. */
  of: string;
  version: string;
  /** To show as well, where anything of the diff is not to be had. */
  fallback?: VNode;
}

export function Diff({ of, version, fallback }: DiffProps): VNode {
  return (
    <Pages<DiffPage> path={`${of}/diff`} name={`files-${of.split("/").at(-1)}`} version={version}>
      {(diff): VNode => (
        <>
          {!(diff.is_missing && fallback) && <DiffView diff={diff} />}
          {(diff.is_missing || diff.rows.some(({ hunks }) => hunks === null)) && fallback}
        </>
      )}
    </Pages>
  );
}
