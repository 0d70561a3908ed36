/** @jsxImportSource preact */
import type { ComponentChildren, VNode } from "preact";
import { useId } from "preact/hooks";

interface CardProps {
  title: string;
  hint?: ComponentChildren;
  /** Goes beside the title. */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, hint, aside, children }: CardProps): VNode {
  const id = useId();
  return (
    <section class="card" aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        {aside}
        {hint && <p class="hint explanation">{hint}</p>}
      </header>
      {children}
    </section>
  );
}

export const Empty = ({ children }: { children: ComponentChildren }): VNode => <p class="empty">{children}</p>;

/** A share of the largest figure in its list. The figure itself is always written beside it. */
export const Bar = ({ value, most }: { value: number; most: number }): VNode => (
  <span class="bar" aria-hidden="true">
    <span style={{ width: `${(100 * Math.max(value, 0)) / Math.max(most, 1)}%` }} />
  </span>
);

export const Warning = ({ children }: { children?: string }): VNode | null =>
  children ? (
    <div class="note warning" role="status">
      <p>{children}</p>
    </div>
  ) : null;
