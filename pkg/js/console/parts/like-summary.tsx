/** @jsxImportSource preact */
import type { VNode } from "preact";
import { When } from "./when.js";

/** Ends a like's row with its reactions and its time. */
export const LikeSummary = ({ held, at }: { held: string[]; at: string }): VNode => (
  <span class="hint end">
    {held.join(", ")} · <When at={at} />
  </span>
);
