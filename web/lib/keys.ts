function step(by: number): void {
  const rows = [...document.querySelectorAll<HTMLElement>("[data-row]")].filter((row) => row.offsetParent !== null);
  const now = rows.findIndex((row) => row.contains(document.activeElement));
  const next = rows[now < 0 ? 0 : now + by];
  (next?.matches("a, [tabindex]") ? next : next?.querySelector<HTMLElement>("a, summary, button"))?.focus();
}

/** A key presses the control that has it as `data-key`: in the row that has the focus, or else outside every row. */
function controlFor(key: string): HTMLElement | undefined {
  const row = document.activeElement?.closest("[data-row]") ?? null;
  const controls = [...document.querySelectorAll<HTMLElement>(`[data-key="${CSS.escape(key)}"]`)];
  const within = (place: Element | null): HTMLElement | undefined =>
    controls.find((control) => control.closest("[data-row]") === place);
  return within(row) ?? within(null);
}

function isInSight(row: Element): boolean {
  const { top, bottom, height } = row.getBoundingClientRect();
  const covered = document.querySelector("header")?.offsetHeight ?? 0;
  return Math.min(bottom, innerHeight) - Math.max(top, covered) >= Math.min(height, innerHeight) / 2;
}

/** A sentence goes on for a moment after its field has gone, and none of it may work as keys. */
const TYPING_MS = 1_500;
let typedAt = Number.NEGATIVE_INFINITY;

export function onPointer(): void {
  typedAt = Number.NEGATIVE_INFINITY;
}

export function onKey(event: KeyboardEvent): void {
  const { key, target, metaKey, ctrlKey, altKey, repeat, isComposing } = event;
  const field = target instanceof HTMLElement && target.matches("input, textarea, select") ? target : undefined;
  const isTyping = field !== undefined || event.timeStamp - typedAt < TYPING_MS;
  typedAt = isTyping && !["Enter", "Escape", "Tab"].includes(key) ? event.timeStamp : Number.NEGATIVE_INFINITY;
  if (isComposing || document.querySelector("dialog[open]")) return;
  const isSearch = (metaKey || ctrlKey) && key === "k";
  if (field && key === "Escape") field.closest<HTMLElement>("[data-row]")?.focus();
  if (!isSearch && (isTyping || metaKey || ctrlKey || altKey)) return;
  if (!isSearch && (key === "j" || key === "k")) {
    step(key === "j" ? 1 : -1);
    return;
  }
  const control = controlFor(isSearch ? "/" : key);
  // A key that is held down must not answer one card after another.
  if (!control || repeat) return;
  event.preventDefault();
  const row = control.closest("[data-row]");
  // The page may have been scrolled since the row got the focus, and nothing is decided unseen.
  if (row && !isInSight(row)) row.scrollIntoView({ block: "nearest" });
  else if (control.matches("input")) control.focus();
  else control.click();
}
