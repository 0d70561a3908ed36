import { execFileSync } from "node:child_process";
import { type Browser, launch } from "puppeteer-core";
import { launchWebKit } from "./webkit.js";

/** "chromium", "webkit", or the name of a Firefox. */
export const engine = process.env.LIKES_TEST_BROWSER ?? "chromium";

const onPath = (program: string): string => execFileSync("which", [program], { encoding: "utf8" }).trim();

export function launchBrowser(): Promise<Browser> {
  if (engine === "webkit") return launchWebKit();
  if (engine !== "chromium") return launch({ browser: "firefox", executablePath: onPath(engine), timeout: 120_000 });
  const args = ["--disable-component-update", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  // Chromium refuses to run as root with its sandbox.
  if (process.getuid?.() === 0) args.push("--no-sandbox");
  return launch({ executablePath: onPath("chromium"), args, pipe: true, timeout: 120_000 });
}
