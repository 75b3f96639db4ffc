import type { VNode } from "preact";

/** A ratchet's teeth. */
export function Logo(): VNode {
  return (
    <svg class="logo" viewBox="0 0 20 20" aria-hidden="true">
      <rect width="20" height="20" rx="5" fill="#5a5fd8" />
      <path d="M3.5 14l4.3-4.2V14l4.4-6.2V14l4.3-8.5V14z" fill="#fff" />
    </svg>
  );
}
