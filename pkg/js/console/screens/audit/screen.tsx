/** @jsxImportSource preact */
import type { TargetedSubmitEvent, VNode } from "preact";
import { Card } from "../../parts/card.js";
import { Screen } from "../../parts/screen.js";
import { type AuditView, addresses } from "../../routes.js";
import { Trail } from "./trail.js";

const FILTERS = [
  ["item", "Item"],
  ["user", "User"],
  ["by", "Done by"],
] as const;

export function AuditScreen({ view: { job, ...filter } }: { view: AuditView }): VNode {
  const isFiltered = Object.values(filter).some(Boolean);
  function narrow(event: TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    location.hash = addresses.audit(Object.fromEntries(new FormData(event.currentTarget)));
  }
  return (
    <Screen title="Audit trail">
      <Card title="Who did what, and why" hint="The last 400 days, newest first.">
        <form class="fields filters" onSubmit={narrow}>
          {FILTERS.map(([name, label]) => (
            <label key={`${name} ${filter[name]}`} class="field">
              {label}
              <input name={name} dir="auto" autocomplete="off" autocapitalize="off" defaultValue={filter[name]} />
            </label>
          ))}
          <button type="submit">Filter</button>
          {isFiltered && <a href={addresses.audit()}>Show all</a>}
        </form>
        <Trail
          filter={filter}
          markedJob={job}
          empty={isFiltered ? "Nothing matches. Ids must be exact." : "Nothing has been done yet."}
        />
      </Card>
    </Screen>
  );
}
