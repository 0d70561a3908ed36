/** @jsxImportSource preact */
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Client } from "../src/client/index.js";
import { routeOf } from "./routes.js";
import { SignIn } from "./screens/sign-in.js";
import { SessionContext } from "./session.js";
import { Shell } from "./shell.js";
import { storeToken, takeTokenFromAddress } from "./token.js";

interface Credentials {
  token?: string;
  /** The last token was refused. */
  refused?: boolean;
}

const credentialsOf = (token?: string): Credentials => (token === "" ? { refused: true } : { token });

/** Shows the screen that the address names or, without a good token, asks for one and leaves the address as it is. */
export function App({ firstToken }: { firstToken?: string }): VNode {
  const [{ token, refused }, setCredentials] = useState(credentialsOf(firstToken));
  const [fragment, setFragment] = useState(location.hash);
  const [revision, setRevision] = useState(0);

  useLayoutEffect(() => storeToken(token), [token]);
  useLayoutEffect(() => {
    const follow = (): void => {
      const token = takeTokenFromAddress();
      if (token !== undefined) setCredentials(credentialsOf(token));
      setFragment(location.hash);
    };
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);

  const client = useMemo(() => {
    const watchedFetch: typeof fetch = async (...request) => {
      const response = await fetch(...request);
      // A late answer to an earlier token must not sign out the next.
      if (response.status === 401) setCredentials((now) => (now.token === token ? { refused: true } : now));
      return response;
    };
    // A person is waiting, so a failure is shown at once, with a button to try again.
    return new Client({ url: ".", token, fetch: watchedFetch, attempts: 1 });
  }, [token]);
  const session = useMemo(() => ({ client, revision, refresh: () => setRevision((n) => n + 1) }), [client, revision]);

  if (!token) return <SignIn refused={refused} onToken={(token) => setCredentials({ token })} />;
  return (
    <SessionContext.Provider key={token} value={session}>
      <Shell route={routeOf(fragment)} token={token} onSignOut={() => setCredentials({})} />
    </SessionContext.Provider>
  );
}
