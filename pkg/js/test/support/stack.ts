import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { Client } from "../../src/client/index.js";

export const LIKES = fileURLToPath(new URL("../../../../bin/likes", import.meta.url));

export interface StackOptions {
  /** Those of likes dev. By default: the demo's types, and no limits. */
  flags?: string[];
  variables?: Record<string, string>;
  /** Where it runs, and so whose settings and key it takes. */
  cwd?: string;
  /** The types of a likes.yaml, in place of the demo's. */
  types?: Record<string, object>;
}

/** A likes dev of a test's own. */
export class Stack {
  url = "";
  /** An admin's client, which goes past the proxy. */
  backend = new Client({ url: "" });
  #process?: ChildProcess;
  #directory?: string;

  async start({ flags = ["--demo", "--no-limits"], variables, types, cwd }: StackOptions = {}): Promise<void> {
    const env = { AWS_ACCESS_KEY_ID: "test", AWS_SECRET_ACCESS_KEY: "test", AWS_EC2_METADATA_DISABLED: "true", ...variables };
    if (types) {
      this.#directory = await mkdtemp(join(tmpdir(), "likes-types-"));
      const config = join(this.#directory, "likes.yaml");
      await writeFile(config, JSON.stringify({ types }));
      flags = [...flags, "--config", config];
    }
    const likes = spawn(LIKES, ["dev", "--addr", "127.0.0.1:0", ...flags], { env, cwd, stdio: ["ignore", "pipe", "pipe"] });
    const log = text(likes.stderr);
    this.#process = likes;
    await once(likes, "spawn");
    for await (const line of createInterface(likes.stdout)) {
      const address = /The demo is at (\S+)\//.exec(line);
      if (!address) continue;
      likes.stdout.resume();
      this.url = address[1];
      this.backend = new Client({ url: this.url, token: await this.token("root", { admin: "1" }) });
      return;
    }
    throw Error(`likes dev ended before it was ready: ${await log}`);
  }

  async stop(): Promise<void> {
    if (this.#process?.kill("SIGKILL")) await once(this.#process, "exit");
    if (this.#directory) await rm(this.#directory, { recursive: true, force: true });
  }

  async token(user: string, grants?: Record<string, string>): Promise<string> {
    const response = await fetch(`${this.url}/dev/token?${new URLSearchParams({ user, ...grants })}`);
    return (await response.json()).token;
  }

  /** A token that names the user and gets 401, as one that has expired does. */
  async deadToken(user: string): Promise<string> {
    return `${(await this.token(user)).slice(0, -8)}AAAAAAAA`;
  }

  /** What a user holds, by the service's account. */
  async held(user: string, item: string, type = "post"): Promise<string[]> {
    return (await this.backend.as(user).count({ type, item })).held ?? [];
  }

  async likesOf(user: string): Promise<number> {
    return (await this.backend.as(user).likes("post")).total;
  }
}
