import { X } from "lucide-preact";
import type { VNode } from "preact";
import type { Fault } from "../lib/api.ts";
import { t } from "../lib/language.ts";
import { SharedValue, useShared } from "../lib/shared-value.ts";
import { FaultNotice } from "../parts/basics.tsx";

const SHOWN_MS = 8_000;
const MOST = 3;

interface Toast {
  text?: string;
  fault?: Fault;
  /** It stays until it is closed, as a fault does. */
  isLasting?: boolean;
  undo?: (() => void) | undefined;
}

const toasts = new SharedValue<Toast[]>([]);

function close(toast: Toast): void {
  toasts.set(toasts.value.filter((other) => other !== toast));
}

/** Only the latest has an undo, so that its key never takes back the wrong answer. */
export function tell(toast: Toast): void {
  toasts.set([...toasts.value.filter(({ isLasting }) => isLasting), toast].slice(-MOST));
  if (!toast.fault && !toast.isLasting) setTimeout(close, SHOWN_MS, toast);
}

export function Toasts(): VNode {
  return (
    <div class="toasts" role="status">
      {useShared(toasts).map((toast) => (
        <div key={toast} class="toast">
          {toast.fault ? <FaultNotice fault={toast.fault} /> : <p class="grow prose">{toast.text}</p>}
          {toast.undo && (
            <button
              type="button"
              class="button"
              data-key="u"
              onClick={(): void => {
                close(toast);
                toast.undo?.();
              }}
            >
              {t`Undo`} <kbd>U</kbd>
            </button>
          )}
          <button type="button" class="icon-button" aria-label={t`Close`} onClick={(): void => close(toast)}>
            <X />
          </button>
        </div>
      ))}
    </div>
  );
}
