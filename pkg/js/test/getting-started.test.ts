import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFile, mkdir, mkdtemp, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, onTestFinished } from "vitest";
import { test } from "./support/fixtures.js";
import { becomes } from "./support/tab.js";

const ROOT = fileURLToPath(new URL("../../../", import.meta.url));
const DOCUMENTED_ADDRESS = "http://127.0.0.1:8080";

/** A clone in which the command has been built already, and nobody has run init. */
async function newClone(): Promise<string> {
  const clone = await mkdtemp(join(tmpdir(), "likes-"));
  onTestFinished(() => rm(clone, { recursive: true }));
  await mkdir(join(clone, "bin"));
  await symlink(join(ROOT, "bin/likes"), join(clone, "bin/likes"));
  await copyFile(join(ROOT, "Makefile"), join(clone, "Makefile"));
  const samconfig = await readFile(join(ROOT, "samconfig.toml"), "utf8");
  await writeFile(join(clone, "samconfig.toml"), samconfig.split(/\n(?:region|parameter_overrides)/)[0]);
  return clone;
}

test("the local half of getting started ends with a heart that stays filled", async ({ browser }) => {
  const [local] = (await readFile(join(ROOT, "docs/getting-started.md"), "utf8")).split("## On AWS");
  const [demo, ownSite, html, curl] = [...local.matchAll(/```\w+\n([^`]*)```/g)].map(([, block]) => block.trim());
  const [init, run] = ownSite.split("\n");
  const cwd = await newClone();
  const env = { PATH: process.env.PATH, AWS_EC2_METADATA_DISABLED: "true" };
  const shell = (command: string): string => execFileSync("sh", ["-c", command], { cwd, env, encoding: "utf8", stdio: "pipe" });

  /** Runs a make run of the page on a free port, and gives its address. */
  async function start(command: string): Promise<{ url: string; stop: () => Promise<unknown> }> {
    const withPort = `${command.includes("ARGS=") ? command.slice(0, -1) : `${command} ARGS='`} --addr 127.0.0.1:0'`;
    const make = spawn("sh", ["-c", `${withPort} --assume-old=quick-build`], { cwd, env, detached: true });
    const ended = once(make, "close");
    const stop = async (): Promise<unknown> => {
      if (make.pid && make.exitCode === null && make.signalCode === null) process.kill(-make.pid, "SIGINT");
      return ended;
    };
    onTestFinished(async () => void (await stop()));
    make.stderr.resume();
    for await (const line of createInterface(make.stdout)) {
      const url = /The demo is at (\S+)\//.exec(line)?.[1];
      if (!url) continue;
      make.stdout.resume();
      return { url, stop };
    }
    throw Error(`${command} ended before it was ready`);
  }

  const first = await start(demo);
  expect(await (await fetch(first.url)).text()).toContain("Plant a vote ring");
  await first.stop();

  const printed = shell(init);
  for (const line of [run, ...html.split("\n").slice(2)]) expect(printed).toContain(line);
  const { url } = await start(run);
  await writeFile(join(cwd, "hello.html"), html.replace(DOCUMENTED_ADDRESS, url));

  const context = await browser.createBrowserContext();
  onTestFinished(() => context.close());
  const page = await context.newPage();
  const heart = (): Promise<unknown> =>
    page.$eval("like-button", (button) => [
      button.getAttributeNames().filter((name) => name === "liked" || name === "waiting"),
      button.shadowRoot?.querySelector("[part~=count]")?.textContent,
    ]);
  await page.goto(pathToFileURL(join(cwd, "hello.html")).href);
  await page.locator("like-button >>> [part~=button]").click();
  await becomes(heart, [["liked"], "1"]);
  await page.reload();
  await becomes(heart, [["liked"], "1"]);
  expect(JSON.parse(shell(curl.replace(DOCUMENTED_ADDRESS, url))).items).toMatchObject([{ item: "hello-world", count: 1 }]);
});
