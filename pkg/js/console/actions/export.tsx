/** @jsxImportSource preact */
import type { VNode } from "preact";
import { useSession } from "../session.js";
import { explain } from "../trouble.js";
import { counted } from "../words.js";
import { useActing } from "./actions.js";

/** The browser may still be reading the file after the click. */
const DOWNLOAD_LIFE_MS = 60_000;

/** Saves a user's data as the file that likes export --user writes. */
export function ExportButton({ user }: { user: string }): VNode {
  const { client } = useSession();
  const { announce } = useActing();

  async function save(): Promise<void> {
    const update = announce({ state: "working", text: "Collecting the user’s data…" });
    try {
      const lines: string[] = [];
      for await (const row of client.admin.export(user)) lines.push(`${JSON.stringify(row)}\n`);
      if (lines.length === 0) return update({ state: "done", text: "Nothing is kept about this user. Is the id right?" });
      const name = `likes-${user.replace(/[^\w-]+/g, "_").slice(0, 64)}.jsonl`;
      download(name, new Blob(lines, { type: "application/jsonl" }));
      update({ state: "done", text: `Exported ${counted(lines.length, "line")} as ${name}.` });
    } catch (error) {
      update({ state: "failed", text: `Nothing was exported. ${explain(error)}` });
    }
  }

  return (
    <button type="button" onClick={save}>
      Export
    </button>
  );
}

function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_LIFE_MS);
}
