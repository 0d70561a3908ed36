/** @jsxImportSource preact */
import type { VNode } from "preact";
import type { Budget } from "../../../src/client/index.js";
import { useLoad } from "../../load.js";
import { Bar, Card } from "../../parts/card.js";
import { Loaded } from "../../parts/loaded.js";
import { Ago } from "../../parts/when.js";
import { dateAndTime } from "../../words.js";

const DOLLARS = new Intl.NumberFormat(undefined, { style: "currency", currency: "USD" });

export function Spending(): VNode {
  const budget = useLoad("budget", (client) => client.budget());
  return (
    <Card title="Spent this month">
      <Loaded load={budget}>{(budget) => <Figures {...budget} />}</Loaded>
    </Card>
  );
}

const Figures = ({ monthly, spent, as_of, closed_until }: Budget): VNode => (
  <div class="spending">
    <p>
      <b>{spent === null ? "Not known yet" : DOLLARS.format(spent)}</b>{" "}
      {monthly === null ? "with no budget" : `of a budget of ${DOLLARS.format(monthly)}`}
    </p>
    {monthly !== null && <Bar value={Math.min((spent ?? 0) / monthly, 1)} most={1} />}
    {closed_until && <p class="note warning">The budget has closed the service until {dateAndTime(closed_until)}.</p>}
    {as_of && (
      <p class="hint">
        At AWS’s list prices, as of <Ago at={as_of} />.
      </p>
    )}
  </div>
);
