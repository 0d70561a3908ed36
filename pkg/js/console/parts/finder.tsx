/** @jsxImportSource preact */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { addresses } from "../routes.js";

/** No type's name is empty. */
const USER = "";

/** Opens any item or user. Ids are compared byte for byte, so nothing is trimmed. */
export function Finder({ types, findsUsers }: { types: string[]; findsUsers: boolean }): VNode {
  const [type, setType] = useState(types.includes("post") ? "post" : (types[0] ?? USER));
  const [id, setId] = useState("");
  const open = (event: Event): void => {
    event.preventDefault();
    location.hash = type === USER ? addresses.user(id) : addresses.item({ type, item: id });
    setId("");
  };
  return (
    <search class="finder">
      <form onSubmit={open}>
        <select aria-label="What to open" value={type} onChange={(event) => setType(event.currentTarget.value)}>
          <optgroup label="Items">
            {types.map((type) => (
              <option key={type}>{type}</option>
            ))}
          </optgroup>
          {findsUsers && (
            <optgroup label="People">
              <option value={USER}>User</option>
            </optgroup>
          )}
        </select>
        <input
          aria-label="Id to open"
          placeholder="Exact id"
          dir="auto"
          required
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          value={id}
          onInput={(event) => setId(event.currentTarget.value)}
        />
        <button type="submit">Open</button>
      </form>
    </search>
  );
}
