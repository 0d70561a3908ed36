/** @jsxImportSource preact */
import type { ComponentChildren, VNode } from "preact";
import type { Load } from "../load.js";
import type { Pages } from "../pages.js";
import { explain, isFinal } from "../trouble.js";
import { dateAndTime } from "../words.js";
import { Empty } from "./card.js";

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
      {value !== undefined ? children(value) : error === undefined && <p class="loading">Loading…</p>}
    </div>
  );
}

interface PagedProps<Entry> {
  pages: Pages<Entry>;
  empty: string;
  children(entries: Entry[]): ComponentChildren;
}

export function Paged<Entry>({ pages, empty, children }: PagedProps<Entry>): VNode {
  const { more } = pages;
  return (
    <Loaded load={pages}>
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
              {more.busy ? "Loading…" : "Show older"}
            </button>
          )}
        </>
      )}
    </Loaded>
  );
}
