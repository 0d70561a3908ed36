/** @jsxImportSource preact */
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSession } from "../session.js";
import { dateAndTime } from "../words.js";
import { Id } from "./ids.js";

const FRESH_MS = 5 * 60_000;

interface ScreenProps {
  title: string;
  /** What kind of thing the title names. */
  kind?: string;
  badge?: ComponentChildren;
  actions?: ComponentChildren;
  /** It shows nothing that a refresh would change. */
  fixed?: boolean;
  children: ComponentChildren;
}

export function Screen({ title, kind, badge, actions, fixed, children }: ScreenProps): VNode {
  const { revision, refresh } = useSession();
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    document.title = `${kind ? `${kind} ` : ""}${title} · Likes console`;
    // No page is loaded, so this is what tells a screen reader of the new screen.
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [title, kind]);
  return (
    <>
      <div class="heading">
        <h1 ref={heading} tabIndex={-1}>
          {kind && <span class="kind">{kind} </span>}
          <Id text={title} />
        </h1>
        {badge}
        {!fixed && (
          <div class="buttons">
            {actions}
            <button type="button" onClick={refresh}>
              Refresh
            </button>
          </div>
        )}
      </div>
      {!fixed && <Age key={revision} />}
      {children}
    </>
  );
}

/** Nothing refreshes by itself, since an investigation costs reads and rows would move under the pointer. */
function Age(): VNode {
  const [loadedAt] = useState(() => new Date());
  const [isOld, setIsOld] = useState(false);
  useEffect(() => {
    // A timer stops while the computer sleeps, so the clock decides.
    const check = (): void => setIsOld(Date.now() - loadedAt.getTime() >= FRESH_MS);
    const timer = setInterval(check, 10_000);
    addEventListener("focus", check);
    return () => {
      clearInterval(timer);
      removeEventListener("focus", check);
    };
  }, [loadedAt]);
  return (
    <div class="age" role="status">
      {isOld && (
        <p class="note warning">This screen is from {dateAndTime(loadedAt)}, and may be out of date. Choose “Refresh”.</p>
      )}
    </div>
  );
}
