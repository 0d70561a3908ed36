/** @jsxImportSource preact */
import type { VNode } from "preact";

export const Brand = (): VNode => (
  <p class="brand">
    <svg viewBox="0 0 24 24" aria-hidden="true">
      <path d="M12 21 3.6 12.6a5.6 5.6 0 0 1 8.4-7.4 5.6 5.6 0 0 1 8.4 7.4z" />
    </svg>
    Likes <span>console</span>
  </p>
);
