import { useLayoutEffect, useState } from "preact/hooks";
import type { Client } from "../src/client/index.js";
import { useSession } from "./session.js";

/** With both a value and an error, the value is out of date. With neither, it is on its way. */
export interface Load<Value> {
  value?: Value;
  loadedAt?: Date;
  error?: unknown;
  busy: boolean;
  retry(): void;
}

/** Reads what key names, and reads it again at each refresh. Meanwhile it keeps the last value of the same key. */
export function useLoad<Value>(key: string, read: (client: Client, signal: AbortSignal) => Promise<Value>): Load<Value> {
  const { client, revision } = useSession();
  const [tries, setTries] = useState(0);
  const [last, setLast] = useState<Omit<Load<Value>, "busy" | "retry"> & { key?: string; round?: string }>({});
  const round = `${revision} ${tries}`;

  // biome-ignore lint/correctness/useExhaustiveDependencies: key stands for read, which is new at every render.
  useLayoutEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    read(client.with({ signal }), signal).then(
      (value) => signal.aborted || setLast({ key, round, value, loadedAt: new Date() }),
      (error) => signal.aborted || setLast((last) => ({ ...(last.key === key && last), key, round, error })),
    );
    return () => stop.abort();
  }, [client, key, round]);

  const known = last.key === key ? last : {};
  return { ...known, busy: known.round !== round, retry: () => setTries((n) => n + 1) };
}
