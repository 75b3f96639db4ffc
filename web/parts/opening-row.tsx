import { ChevronRight } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import type { Parent } from "./basics.tsx";

interface OpeningRowProps extends Parent {
  head: ComponentChildren;
  open?: boolean;
  /** A head of one line is centred on its marks. One of two starts level with them. */
  isOneLine?: boolean;
}

/** A row that opens to show its grounds. It needs no script, so it works in a report too. */
export function OpeningRow({ head, open = false, isOneLine = false, children }: OpeningRowProps): VNode {
  return (
    <details data-row open={open}>
      <summary class={isOneLine ? "row" : "row top"}>
        {head}
        <ChevronRight class="chevron" />
      </summary>
      <div class="evidence">{children}</div>
    </details>
  );
}
