/** @jsxImportSource preact */
import type { VNode } from "preact";
import { useState } from "preact/hooks";

const DAY_MS = 24 * 3600_000;
const LENGTHS = [
  ["1", "For a day"],
  ["7", "For a week"],
  ["30", "For 30 days"],
  ["date", "Until a date"],
  ["never", "For good"],
];

function refuseIfPast(field: HTMLInputElement): void {
  field.setCustomValidity(new Date(field.value).getTime() <= Date.now() ? "That time has passed. Choose a later one." : "");
}

/** Asks how long a block is to last. */
export function EndField({ disabled }: { disabled: boolean }): VNode {
  const [length, setLength] = useState("7");
  return (
    <div class="fields">
      <label class="field">
        How long
        <select name="length" value={length} disabled={disabled} onChange={(event) => setLength(event.currentTarget.value)}>
          {LENGTHS.map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      </label>
      {length === "date" && (
        <label class="field">
          Ends, in your time zone
          <input
            name="end"
            type="datetime-local"
            required
            disabled={disabled}
            max="9999-12-31T23:59"
            onInput={({ currentTarget }) => refuseIfPast(currentTarget)}
          />
        </label>
      )}
    </div>
  );
}

export function endIn(form: FormData): Date | undefined {
  const length = form.get("length") ?? "never";
  if (length === "never") return undefined;
  return new Date(length === "date" ? `${form.get("end")}` : Date.now() + Number(length) * DAY_MS);
}
