/** @jsxImportSource preact */
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

export interface Notice {
  state: "working" | "done" | "failed";
  text: string;
  /** From 0 to 1. */
  progress?: number;
  /** Of its record in the audit trail. */
  address?: string;
}

export function Notices({ notices, onDismiss }: { notices: (Notice & { id: number })[]; onDismiss(id: number): void }): VNode {
  return (
    <div class="notices" aria-live="polite">
      {notices.map((notice) => (
        <Shown key={notice.id} notice={notice} onDismiss={() => onDismiss(notice.id)} />
      ))}
    </div>
  );
}

function Shown({ notice: { state, text, progress, address }, onDismiss }: { notice: Notice; onDismiss(): void }): VNode {
  const box = useRef<HTMLDivElement>(null);
  // The button that began the action may be gone after it, and the record is the next place to go.
  useLayoutEffect(() => box.current?.focus({ preventScroll: true }), []);
  return (
    <div ref={box} class={`notice ${state}`} tabIndex={-1}>
      <p>{text}</p>
      {progress !== undefined && <progress aria-label="Progress" value={progress} />}
      {address && <a href={address}>See the record</a>}
      {state !== "working" && (
        <button type="button" class="plain" onClick={onDismiss}>
          Dismiss
        </button>
      )}
    </div>
  );
}
