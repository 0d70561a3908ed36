/** @jsxImportSource preact */
import type { ComponentChild, VNode } from "preact";

interface TabsProps {
  label: string;
  /** Each choice's value, and its words. */
  choices: [string, ComponentChild][];
  chosen: string;
  addressOf(choice: string): string;
}

export const Tabs = ({ label, choices, chosen, addressOf }: TabsProps): VNode => (
  <nav class="tabs" aria-label={label}>
    {choices.map(([choice, words]) => (
      <a key={choice} href={addressOf(choice)} aria-current={choice === chosen}>
        {words}
      </a>
    ))}
  </nav>
);
