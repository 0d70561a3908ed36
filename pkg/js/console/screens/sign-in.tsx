/** @jsxImportSource preact */
import type { TargetedSubmitEvent, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Brand } from "../parts/brand.js";
import { tokenIn } from "../token.js";

export function SignIn({ refused, onToken }: { refused?: boolean; onToken(token: string): void }): VNode {
  const field = useRef<HTMLInputElement>(null);
  const [isMalformed, setIsMalformed] = useState(false);
  useLayoutEffect(() => {
    document.title = "Sign in · Likes console";
    field.current?.focus();
  }, []);

  function submit(event: TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const token = tokenIn(field.current?.value ?? "");
    if (token) onToken(token);
    else setIsMalformed(true);
  }

  const trouble = isMalformed
    ? "That is not a token. Copy the whole of it, or the whole link."
    : refused &&
      "Your token has expired, was cut short, or is not one for this service. Paste a new one to go on from where you were.";
  return (
    <main class="sign-in">
      <Brand />
      <form class="card" onSubmit={submit}>
        <h1>Sign in</h1>
        <p>
          You need a moderator’s or a viewer’s token. Whoever runs this service can make a link that has one with{" "}
          <code>likes console</code>.
        </p>
        {trouble && (
          <p class="note warning" role="alert">
            {trouble}
          </p>
        )}
        <label class="field">
          Token or link
          {/* Without a name it can be in no query, and as plain text no password manager offers to keep it. */}
          <input ref={field} required autocomplete="off" autocapitalize="off" spellcheck={false} />
        </label>
        <button type="submit" class="primary">
          Sign in
        </button>
        <p class="hint">The token is kept for this tab only.</p>
      </form>
    </main>
  );
}
