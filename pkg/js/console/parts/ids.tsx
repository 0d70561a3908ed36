/** @jsxImportSource preact */
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Ref } from "../../src/client/index.js";
import { addresses } from "../routes.js";
import { useStack } from "../session.js";
import { figure } from "../words.js";

/** Other people's text, in a box of its own, so that its direction cannot reorder the words around it. */
export const Id = ({ text }: { text: string }): VNode => <bdi class="id">{text}</bdi>;

const IdLink = ({ text, address }: { text: string; address: string }): VNode => (
  <a class="id" dir="auto" href={address}>
    {text}
  </a>
);

export const ItemLink = (target: Ref): VNode => <IdLink text={target.item} address={addresses.item(target)} />;

/** Links to the site's page that an item's id names. It is nothing if the id names none. */
export function PageLink({ item, children }: { item: string; children: ComponentChildren }): VNode | null {
  const page = useStack().pageOf(item);
  return page ? (
    <a href={page} target="_blank" rel="noreferrer">
      {children}
    </a>
  ) : null;
}

export const UserLink = ({ user, type }: { user: string; type?: string }): VNode => (
  <IdLink text={user} address={addresses.user(user, type)} />
);

/** The first few of many ids, and a button for the rest. */
export function Chips({ ids, few = 6, children }: { ids: string[]; few?: number; children(id: string): VNode }): VNode {
  const [showsAll, setShowsAll] = useState(false);
  return (
    <ul class="chips">
      {(showsAll ? ids : ids.slice(0, few)).map((id) => (
        <li key={id}>{children(id)}</li>
      ))}
      {ids.length > few && (
        <li>
          <button type="button" class="plain" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? "Show fewer" : `and ${figure(ids.length - few)} more`}
          </button>
        </li>
      )}
    </ul>
  );
}
