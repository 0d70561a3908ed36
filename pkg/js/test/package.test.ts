// The package as its users get it: packed, and installed in an empty project.
import { execFile } from "node:child_process";
import { copyFile, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { build, type Platform } from "esbuild";
import { afterAll, beforeAll, expect } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { test } from "./support/fixtures.js";
import { cut } from "./support/network.js";
import type { Site } from "./support/site.js";
import { becomes, eventually } from "./support/tab.js";

let project: string;

async function run(program: string, args: string[], cwd = project): Promise<string> {
  const { stdout } = await promisify(execFile)(program, args, { cwd }).catch((error) => {
    throw Error(`${error.message}\n${error.stdout}`);
  });
  return stdout.trim();
}

const write = (name: string, text: string): Promise<void> => writeFile(join(project, name), text);

beforeAll(async () => {
  project = await mkdtemp(join(tmpdir(), "likes-package-"));
  await run("npm", ["pack", "--pack-destination", project], ".");
  await write("package.json", '{"type": "module"}');
  const react = (["react", "react-dom", "@types/react"] as const).map((name) => `${name}@${manifest.devDependencies[name]}`);
  await run("npm", ["install", "--prefer-offline", "--no-audit", `./likes-likes-${manifest.version}.tgz`, ...react]);
  await copyFile("examples/react.tsx", join(project, "post.tsx"));
});

afterAll(() => rm(project, { recursive: true }));

test("a server imports every part and the served script, and the client works", async ({ stack }) => {
  await write("served.js", await (await fetch(`${stack.url}/v1/like-button.js`)).text());
  await write(
    "server.js",
    `import { Client } from "@likes/likes";
    import { configure } from "@likes/likes/element";
    import "@likes/likes/react";
    import { verifyWebhook } from "@likes/likes/webhook";
    import "./served.js";
    const [url, token] = process.argv.slice(2);
    configure({ api: url });
    const { count } = await new Client({ url, token }).like({ type: "post", item: "X" });
    console.log(count, typeof verifyWebhook);`,
  );
  expect(await run(process.execPath, ["server.js", stack.url, await stack.token("ada")])).toBe("1 function");
});

test("its types take the example, and refuse a mistake", async () => {
  await write(
    "typed.ts",
    `import { Client, type Count } from "@likes/likes";
    import type { Delivery } from "@likes/likes/webhook";
    const likes = new Client({ url: "" });
    const count: Count = await likes.count({ type: "post", item: "X" });
    const first = (delivery: Delivery): boolean => delivery.data.first;
    likes.top("post", { window: "year" });`,
  );
  await write(
    "handler.tsx",
    `import "@likes/likes/react";
    export const button = <like-button item="X" onlike-change={({ detail }) => detail.held.length} />;`,
  );
  const flags = "--strict --noEmit --skipDefaultLibCheck --module nodenext --target es2022 --jsx react-jsx".split(" ");
  const report = await run(resolve("node_modules/.bin/tsc"), [...flags, "post.tsx", "handler.tsx", "typed.ts"]).catch(
    (error) => error.message,
  );
  expect(report.match(/^.*error TS.*$/gm)).toEqual([expect.stringMatching(/^typed.ts\(6,.*"year"/)]);
});

/** Serves a page on which a server has rendered the example, and React then takes it over. */
async function renderExample(site: Site, props: object): Promise<string> {
  const compile = async (imports: string, call: string, platform: Platform): Promise<string> => {
    const contents = `${imports}; import { Post } from "./post.tsx"; const post = <Post {...${JSON.stringify(props)}} />; ${call}`;
    const stdin = { contents, resolveDir: project, loader: "tsx" } as const;
    return (await build({ stdin, platform, bundle: true, minify: true, jsx: "automatic", write: false })).outputFiles[0].text;
  };
  await write(
    "render.cjs",
    await compile('import { renderToString } from "react-dom/server"', "console.log(renderToString(post))", "node"),
  );
  const app = await compile(
    'import { hydrateRoot } from "react-dom/client"',
    'hydrateRoot(document.querySelector("main"), post)',
    "browser",
  );
  return site.serve(
    "/react",
    `<main>${await run(process.execPath, ["render.cjs"])}</main><script src="${site.serve("/app.js", app)}"></script>`,
  );
}

test("the React example builds, and likes", async ({ site, stack }) => {
  const page = await site.newPage();
  await page.goto(await renderExample(site, { api: stack.url, token: await stack.token("ada"), id: "X" }));
  await eventually(() => page.click("like-button[live] >>> [part=button]"));
  await becomes(() => page.$eval("main", (main) => main.textContent.trim()), "Thank you!");
  expect(await stack.held("ada", "X")).toEqual(["like"]);
});

test("the React example shows what its server read, without the stack", async ({ site, stack, network }) => {
  const ada = stack.backend.as("ada");
  await ada.like({ type: "post", item: "X" });
  const read = { likes: await ada.count({ type: "post", item: "X" }), config: await ada.config() };
  network.inject(/./, cut);
  const page = await site.newPage();
  await page.goto(await renderExample(site, { api: network.url, token: await stack.token("ada"), id: "X", ...read }));
  await becomes(() => network.seen(/counts/).length > 0, true);
  expect(await page.$eval("like-button >>> [part=button]", (node) => [node.ariaLabel, node.ariaPressed])).toEqual([
    "Like 1",
    "true",
  ]);
});
