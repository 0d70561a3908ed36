/** @jsxImportSource preact */
import type { VNode } from "preact";
import type { Status, Health as StoreHealth } from "../../../src/client/index.js";
import { useLoad } from "../../load.js";
import { Card } from "../../parts/card.js";
import { Loaded } from "../../parts/loaded.js";
import { ago, figure } from "../../words.js";

interface Reading {
  label: string;
  text: string;
  /** Absent where the figure alone does not say. */
  isGood?: boolean;
}

export function Health(): VNode {
  const status = useLoad("status", (client) => client.admin.status());
  return (
    <Card title="Health">
      <Loaded load={status}>
        {(status) => (
          <dl class="health">
            {readingsOf(status).map(({ label, text, isGood }) => (
              <div key={label} class={isGood === undefined ? undefined : isGood ? "good" : "bad"}>
                <dt>{label}</dt>
                <dd>{text}</dd>
              </div>
            ))}
          </dl>
        )}
      </Loaded>
    </Card>
  );
}

const storeReading = (label: string, { ok }: StoreHealth): Reading => ({
  label,
  text: ok ? "Working" : "Not answering",
  isGood: ok,
});

function readingsOf({ size, dynamodb, redis, queued, dead_letters, reconcile }: Status): Reading[] {
  const { last_pass, found, repaired } = reconcile;
  return [
    storeReading("Database", dynamodb),
    ...(size === "small" ? [] : [storeReading("Cache", redis)]),
    { label: "Changes waiting", text: figure(queued) },
    {
      label: "Changes that failed",
      text: dead_letters > 0 ? `${figure(dead_letters)}, set aside` : "None",
      isGood: dead_letters === 0,
    },
    { label: "All counts last checked", text: last_pass ? ago(last_pass) : "Not yet" },
    {
      label: "Wrong counts found",
      text: found > 0 ? `${figure(found)}, of which ${figure(repaired)} put right` : "None",
      isGood: found <= repaired,
    },
  ];
}
