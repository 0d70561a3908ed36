/** @jsxImportSource preact */
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Load } from "../load.js";
import type { Pages } from "../pages.js";
import { explain, isFinal } from "../trouble.js";
import { dateAndTime } from "../words.js";
import { Empty } from "./card.js";

const SLOW_MS = 8000;

interface LoadedProps<Value> {
  load: Load<Value>;
  /** Better words for the errors that the caller knows. */
  explainAs?(error: unknown): string | undefined;
  children(value: Value): ComponentChildren;
}

/** Shows a value, or that it is loading, refused or out of date. */
export function Loaded<Value>({ load, explainAs, children }: LoadedProps<Value>): VNode {
  const { value, loadedAt, error, busy, retry } = load;
  return (
    <div class="loaded" aria-busy={busy}>
      {error !== undefined && (
        <div class={isFinal(error) ? "note" : "note warning"} role="status">
          <p>
            {loadedAt && <strong>Out of date: this is from {dateAndTime(loadedAt)}. </strong>}
            {explainAs?.(error) ?? explain(error)}
          </p>
          {!isFinal(error) && (
            <button type="button" onClick={retry}>
              {busy ? "Trying…" : "Try again"}
            </button>
          )}
        </div>
      )}
      {value !== undefined ? children(value) : error === undefined && <Loading retry={retry} />}
    </div>
  );
}

function Loading({ retry }: { retry(): void }): VNode {
  const [isSlow, setIsSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setIsSlow(true), SLOW_MS);
    return () => clearTimeout(timer);
  }, []);
  if (!isSlow) return <p class="loading">Loading…</p>;
  return (
    <p class="loading">
      The service is slow to answer.{" "}
      <button type="button" onClick={retry}>
        Ask again
      </button>
    </p>
  );
}

interface PagedProps<Entry> {
  pages: Pages<Entry>;
  empty: string;
  moreLabel?: string;
  explainAs?: LoadedProps<unknown>["explainAs"];
  children(entries: Entry[]): ComponentChildren;
}

export function Paged<Entry>({ pages, empty, moreLabel = "Show older", explainAs, children }: PagedProps<Entry>): VNode {
  const { more } = pages;
  return (
    <Loaded load={pages} explainAs={explainAs}>
      {({ entries, next }) => (
        <>
          {entries.length > 0 ? children(entries) : <Empty>{next ? "Nothing among the newest." : empty}</Empty>}
          {more.error !== undefined && (
            <p class="note warning" role="status">
              {explain(more.error)}
            </p>
          )}
          {next && (
            <button type="button" class="more" onClick={more.load}>
              {more.busy ? "Loading…" : moreLabel}
            </button>
          )}
        </>
      )}
    </Loaded>
  );
}
