import { useState } from "preact/hooks";
import type { Client } from "../src/client/index.js";
import { type Load, useLoad } from "./load.js";
import { useSession } from "./session.js";

/** A filtered list may have empty pages before its first entry. Past this many, the moderator decides whether to go on. */
const MOST_EMPTY_PAGES = 5;

export interface Page<Entry> {
  entries: Entry[];
  next?: string;
}

export interface Pages<Entry> extends Load<Page<Entry>> {
  more: { busy?: boolean; error?: unknown; load(): void };
}

type ReadPage<Entry> = (client: Client, cursor?: string) => Promise<Page<Entry>>;

/** A list that grows by a page on request. A refresh takes it back to its first page. */
export function usePages<Entry>(key: string, read: ReadPage<Entry>): Pages<Entry> {
  const { client } = useSession();
  const first = useLoad(key, (client) => readSome(read, client));
  const [grown, setGrown] = useState<{ from?: Page<Entry>; all?: Page<Entry>; busy?: boolean; error?: unknown }>({});
  const { all = first.value, busy, error } = grown.from === first.value ? grown : ({} as typeof grown);

  async function load(): Promise<void> {
    if (busy || !all) return;
    const from = first.value;
    setGrown({ from, all, busy: true });
    const outcome = await readSome(read, client, all.next).then(
      ({ entries, next }) => ({ all: { entries: [...all.entries, ...entries], next } }),
      (error: unknown) => ({ all, error }),
    );
    setGrown((now) => (now.from === from ? { from, ...outcome } : now));
  }

  return { ...first, value: all, more: { busy, error, load } };
}

async function readSome<Entry>(read: ReadPage<Entry>, client: Client, cursor?: string): Promise<Page<Entry>> {
  let page = await read(client, cursor);
  for (let empty = 1; page.entries.length === 0 && page.next && empty < MOST_EMPTY_PAGES; empty++) {
    page = await read(client, page.next);
  }
  return page;
}
