/** For what a browser may refuse, and text that may not parse. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {}
}

/** A server may write null for a field that the service left out, so that is left out again. */
export const parse = <T>(json: unknown): T | undefined => attempt(() => JSON.parse(`${json}`, (_, value) => value ?? undefined));
