/** Ends a wait. */
export type Cancel = () => void;

/** All that the button's logic takes from the world. The browser gives one, and so does the simulation. */
export interface Environment {
  /** What all tabs share, and what one tab keeps from page to page. Either may throw. */
  localStorage(): Storage;
  sessionStorage(): Storage;
  now(): number;
  after(ms: number, run: () => void): Cancel;
  random(): number;
  fetch(address: string, init: RequestInit, timeoutMs: number): Promise<Response>;
  meta(name: "token" | "config"): string | undefined;
  isHidden(): boolean;
  hasFocus(): boolean;
  isOnline(): boolean;
  tellOtherTabs(message: unknown): void;
  /** Runs work while no other tab does, where the browser can see to that. */
  inTurn(work: () => Promise<void>): Promise<void>;
  /** Gets the events that no button is there for. */
  document(): EventTarget;
}

export const sleep = (environment: Environment, ms: number): Promise<void> => new Promise((done) => environment.after(ms, done));

/** The pause after a number of failures in a row. Chance keeps a crowd of pages from coming back at once. */
export const backoffMs = (environment: Environment, failures: number): number =>
  Math.min(500 * 2 ** failures, 30_000) * (0.5 + environment.random());
