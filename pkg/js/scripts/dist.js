// Completes what tsc leaves in dist/. The element imports a style sheet, which neither Node nor a browser could.
import { copyFile, readdir, rm, writeFile } from "node:fs/promises";
import { bundle } from "./bundler.js";

for (const name of await readdir("dist/element")) {
  if (name.endsWith(".js")) await rm(`dist/element/${name}`);
}
await writeFile("dist/element/index.js", await bundle("src/element/index.ts"));
// The stack serves the picker.
await rm("dist/picker", { recursive: true });
await copyFile("../../LICENSE", "LICENSE");
