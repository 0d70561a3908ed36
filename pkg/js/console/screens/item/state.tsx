/** @jsxImportSource preact */
// Who may see and like an item, and the buttons that change it.
import type { VNode } from "preact";
import type { Item, Ref } from "../../../src/client/index.js";
import { ActionButton } from "../../actions/actions.js";
import { hide, lock, unhide, unlock } from "../../actions/catalogue.js";
import { Id, ItemLink } from "../../parts/ids.js";

export const Badges = ({ type, stored }: { type: string; stored: Item }): VNode => (
  <>
    {stored.locked && <span class="badge alarm">Locked</span>} {stored.hidden && <span class="badge alarm">Hidden</span>}{" "}
    {stored.circle && (
      <span class="badge">
        Only for <Id text={stored.circle} />
      </span>
    )}{" "}
    {stored.merged_into && (
      <span class="badge">
        Merged into <ItemLink type={type} item={stored.merged_into} />
      </span>
    )}
  </>
);

export const Switches = ({ target, stored, warning }: { target: Ref; stored: Item; warning?: string }): VNode => (
  <>
    <ActionButton action={{ ...(stored.locked ? unlock : lock)(target), warning }}>
      {stored.locked ? "Unlock…" : "Lock…"}
    </ActionButton>
    <ActionButton action={{ ...(stored.hidden ? unhide : hide)(target), warning }}>
      {stored.hidden ? "Show…" : "Hide…"}
    </ActionButton>
  </>
);
