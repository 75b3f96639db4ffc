import { X } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Fault } from "../lib/api.ts";
import { t } from "../lib/language.ts";
import { mayAct } from "../lib/session.ts";
import type { Parent } from "../parts/basics.tsx";
import { FaultNotice } from "../parts/basics.tsx";
import { act, type Verb } from "./act.ts";
import { tell } from "./toasts.tsx";

interface DialogProps extends Parent {
  title: string;
  close: () => void;
  class?: string;
}

/** The browser's own, which keeps the focus inside and gives it back. */
export function Dialog({ title, close, children, ...rest }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    element?.querySelector<HTMLElement>("input:not([type=checkbox]), textarea")?.focus();
    return (): void => element?.close();
  }, []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={close} {...rest}>
      <div class="dialog-head">
        <h2>{title}</h2>
        <button type="button" class="icon-button" aria-label={t`Close`} onClick={close}>
          <X />
        </button>
      </div>
      {children}
    </dialog>
  );
}

/** An error about an input names its flag. Here it names the field, which gets the focus. */
function inWordsOf(form: HTMLFormElement, fault: Fault): Fault {
  const [flag = ""] = (/_value$/.test(fault.code) && /--[a-z-]+|\b[A-Z]{4,}\b/.exec(fault.message)) || [];
  const field = form.elements.namedItem(flag.replace("--", "").replaceAll("-", "_").toLowerCase());
  if (!(field instanceof HTMLElement)) return fault;
  field.focus();
  const label = field.closest("label")?.firstElementChild?.textContent ?? flag;
  return {
    ...fault,
    message: fault.message.replace(flag, () => `“${label}”`),
    hint: /^.*?[?？]/.exec(fault.hint)?.[0] ?? "",
  };
}

interface FormProps<Shown, Data> {
  title: string;
  submit: string;
  verb: Verb;
  /** What it acts on as that is now, and its version. */
  on: Shown;
  version: string;
  children: (shown: Shown) => ComponentChildren;
  input: (form: FormData, shown: Shown) => object;
  done: (answer: Data) => string;
}

/**
 * The form keeps what it was opened on, while the page behind it moves. So a change meanwhile has the action refused,
 * and only then is the form shown afresh.
 */
function Form<Shown, Data>({ close, ...props }: FormProps<Shown, Data> & { close: () => void }): VNode {
  const { on, version } = props;
  const [shown, setShown] = useState({ on, version });
  const [fault, setFault] = useState<Fault>();
  const [isBusy, setBusy] = useState(false);
  const isRefusedAsStale = useRef(false);
  useEffect(() => {
    if (!isRefusedAsStale.current || version === shown.version) return;
    isRefusedAsStale.current = false;
    setShown({ on, version });
  });
  const send = async (event: SubmitEvent): Promise<void> => {
    event.preventDefault();
    if (isBusy) return;
    const form = event.currentTarget as HTMLFormElement;
    setBusy(true);
    const answer = await act<Data>(props.verb, shown.version, props.input(new FormData(form), shown.on));
    isRefusedAsStale.current = answer.fault?.code === "changed";
    setBusy(false);
    setFault(answer.fault && inWordsOf(form, answer.fault));
    if (!answer.fault) {
      tell({ text: props.done(answer.data) });
      close();
    } else if (!form.isConnected) tell({ fault: answer.fault });
  };
  return (
    <Dialog title={props.title} close={close}>
      <form onSubmit={send} aria-busy={isBusy}>
        {props.children(shown.on)}
        {fault && <FaultNotice fault={fault} />}
        <div class="buttons end">
          <button type="button" class="button" onClick={close}>
            {t`Close`}
          </button>
          <button type="submit" class="button primary" aria-disabled={isBusy}>
            {isBusy ? t`Working…` : props.submit}
          </button>
        </div>
      </form>
    </Dialog>
  );
}

interface Opener {
  label: ComponentChildren;
  hotkey?: string;
  isPrimary?: boolean;
  /** A form that is open stays so when its button goes, or what was typed would be lost. */
  isOffered?: boolean;
}

/** A button, and the form that it opens. */
export function FormButton<Shown, Data>(props: FormProps<Shown, Data> & Opener): VNode {
  const { label, hotkey, isPrimary, isOffered = true } = props;
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      {isOffered && mayAct() && (
        <button
          type="button"
          class={`button ${isPrimary ? "primary" : ""}`}
          data-key={hotkey}
          onClick={(): void => setOpen(true)}
        >
          {label}
        </button>
      )}
      {isOpen && <Form {...props} close={(): void => setOpen(false)} />}
    </>
  );
}

export function Field({ label, hint, children }: Parent & { label: string; hint?: string }): VNode {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: its control is the child
    <label class="field">
      <span>{label}</span>
      {children}
      {hint && <span class="note">{hint}</span>}
    </label>
  );
}

/** Nothing for a field that was left empty. */
export function textIn(form: FormData, name: string): string | undefined {
  return String(form.get(name) ?? "").trim() || undefined;
}
