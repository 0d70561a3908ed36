import { execFileSync } from "node:child_process";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { LIKES, Stack } from "./stack.js";

/** The code blocks of a page of the manual, or of one of its sections. */
export async function blocksOf(page: string, heading?: string): Promise<string[]> {
  const whole = await readFile(new URL(`../../../../${page}`, import.meta.url), "utf8");
  const text = heading ? whole.split(`## ${heading}\n`)[1].split("\n## ")[0] : whole;
  return [...text.matchAll(/```\w+\n(.*?) *```/gs)].map(([, block]) => block);
}

/** An owner's directory, empty at first, with the command on its PATH. */
export class Directory {
  constructor(readonly path: string) {}

  static async make(): Promise<Directory> {
    const path = await mkdtemp(join(tmpdir(), "likes-"));
    onTestFinished(() => rm(path, { recursive: true }));
    return new Directory(path);
  }

  run(script: string, variables?: Record<string, string>): string {
    const env = { PATH: `${dirname(LIKES)}:${process.env.PATH}`, AWS_EC2_METADATA_DISABLED: "true", ...variables };
    return execFileSync("sh", ["-ec", script], { cwd: this.path, env, encoding: "utf8", stdio: "pipe" });
  }

  read(name: string): Promise<string> {
    return readFile(join(this.path, name), "utf8");
  }

  async write(files: Record<string, string>): Promise<void> {
    for (const [name, text] of Object.entries(files)) {
      await mkdir(dirname(join(this.path, name)), { recursive: true });
      await writeFile(join(this.path, name), text);
    }
  }

  /** Runs a plain likes dev here. */
  async dev(variables?: Record<string, string>): Promise<Stack> {
    const stack = new Stack();
    onTestFinished(() => stack.stop());
    await stack.start({ flags: [], cwd: this.path, variables });
    return stack;
  }
}
