import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Client } from "../src/client/index.js";

/** What every screen of someone who is signed in can use. */
export interface Session {
  client: Client;
  /** Rises whenever what is on the screen is to be read again. */
  revision: number;
  refresh(): void;
}

/** What the service has said of the stack, and of the caller. */
export interface Stack {
  types: string[];
  isPrivate(type: string): boolean;
  keepsNetworks(type: string): boolean;
  /** The address of the site's page that an item's id names, if it names one. */
  pageOf(item: string): string | undefined;
  isAdmin: boolean;
  /** A viewer sees figures, and no person. */
  isViewer: boolean;
}

export const SessionContext = createContext(undefined as unknown as Session);
export const StackContext = createContext(undefined as unknown as Stack);

export const useSession = (): Session => useContext(SessionContext);
export const useStack = (): Stack => useContext(StackContext);
