// Writes the files that the Go binaries embed or, with --check, fails if one is out of date.
import { readdir, readFile, writeFile } from "node:fs/promises";

for (const name of await readdir("scripts/embedded")) {
  /** @type {{default: Record<string, string>}} Each module gives files by their paths under pkg/internal. */
  const { default: files } = await import(`./embedded/${name}`);
  for (const [file, content] of Object.entries(files)) {
    const path = `../internal/${file}`;
    if (!process.argv.includes("--check")) {
      await writeFile(path, content);
    } else if ((await readFile(path, "utf8")) !== content) {
      console.error(`${path} is not what its sources give: run make bundle`);
      process.exitCode = 1;
    }
  }
}
