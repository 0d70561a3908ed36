/** @jsxImportSource preact */
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Investigation, Ref } from "../../../src/client/index.js";
import { pause } from "../../../src/client/transport.js";
import { useActing } from "../../actions/actions.js";
import { block, remove, removeFromAll } from "../../actions/catalogue.js";
import { useLoad } from "../../load.js";
import { addresses } from "../../routes.js";
import { explain } from "../../trouble.js";
import { counted, likesOf } from "../../words.js";
import { type Picked, periodOf } from "./picks.js";

/** A count may read 5,000 likes, so it waits until a drag has come to rest. */
const REST_MS = 250;
const OLDER_ACCOUNTS = "These are the accounts among the likes that were looked at. Older likes may have come from others.";

interface PickBarProps {
  target: Ref;
  found: Investigation;
  picked: Picked;
  onClear(): void;
}

/** Says how many likes a pick is, and offers what can be done with it. */
export function PickBar({ target, found, picked, onClear }: PickBarProps): VNode {
  const { key, whose, criteria, accounts, items, times, mayLackAccounts } = picked;
  const { ask } = useActing();
  const bar = useRef<HTMLElement>(null);
  const opener = useRef<HTMLElement>(null);
  const { value, error, busy, retry } = useLoad(key, async (client, signal) => {
    if (times) await pause(REST_MS, signal);
    return client.admin.match(target, criteria);
  });
  const count = busy || error !== undefined ? undefined : value;
  const removal = count && (count.matched > 0 || count.more) && remove(target, criteria, count, whose);

  useLayoutEffect(() => {
    opener.current = document.activeElement as HTMLElement | null;
    // A slider keeps the focus, and this bar comes next after it anyway.
    if (!picked.times) bar.current?.focus({ preventScroll: true });
  }, [picked]);

  function clear(): void {
    opener.current?.focus({ preventScroll: true });
    onClear();
  }

  return (
    <section ref={bar} class="pick-bar" aria-label="Picked likes" tabIndex={-1}>
      <p role="status">
        <b>{count ? likesOf(count) : busy ? "Counting the likes" : "Could not count the likes"}</b> {whose}
        {count && !removal && <span class="hint"> There is nothing left to remove.</span>}
        {count?.more && <span class="hint"> Only the newest 5,000 were counted.</span>}
        {error !== undefined && !busy && <span class="hint"> {explain(error)}</span>}
      </p>
      <div class="buttons">
        {error !== undefined && (
          <button type="button" onClick={retry}>
            Try again
          </button>
        )}
        <button
          type="button"
          class="danger"
          aria-haspopup="dialog"
          aria-disabled={!removal}
          onClick={() => removal && ask(removal)}
        >
          Remove likes…
        </button>
        {items && (
          <button type="button" aria-haspopup="dialog" onClick={() => ask(removeFromAll(target.type, items, accounts))}>
            Remove from {counted(items.length, "item")}…
          </button>
        )}
        {accounts.length > 0 && (
          <button
            type="button"
            aria-haspopup="dialog"
            onClick={() => ask(block(accounts, mayLackAccounts ? OLDER_ACCOUNTS : ""))}
          >
            Block {counted(accounts.length, "account")}…
          </button>
        )}
        {times && <a href={addresses.item(target, periodOf(times, found))}>Investigate this stretch</a>}
        <button type="button" class="plain" onClick={clear}>
          Clear
        </button>
      </div>
    </section>
  );
}
