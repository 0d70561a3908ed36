// The guides' examples, as they are written, against likes dev.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import type { Page } from "puppeteer-core";
import { expect, onTestFinished } from "vitest";
import { stored } from "./support/console.js";
import { test } from "./support/fixtures.js";
import { listen } from "./support/listen.js";
import { blocksOf, Directory } from "./support/manual.js";
import { cut } from "./support/network.js";
import { becomes, eventually } from "./support/tab.js";

const heartOf = (page: Page): Promise<unknown> =>
  page.$eval("like-button", (button) => [
    button.getAttributeNames().filter((name) => name === "liked" || name === "waiting"),
    button.shadowRoot?.querySelector("[part~=count]")?.textContent,
  ]);

async function like(page: Page): Promise<void> {
  await page.locator("like-button >>> [part~=button]").click();
  await becomes(() => heartOf(page), [["liked"], "1"]);
}

test("getting started ends with a heart that stays filled", async ({ site }) => {
  const [commands, html, top] = await blocksOf("docs/getting-started.md", "On your machine");
  const [init, dev] = commands.trim().split("\n");
  const directory = await Directory.make();
  const printed = directory.run(init);
  for (const line of [dev, ...html.trim().split("\n").slice(-2)]) expect(printed).toContain(line);
  const { url } = await directory.dev();
  await directory.write({ "hello.html": html.replace("http://127.0.0.1:8080", url) });

  const page = await site.newPage();
  await page.goto(pathToFileURL(join(directory.path, "hello.html")).href);
  await like(page);
  await page.reload();
  await becomes(() => heartOf(page), [["liked"], "1"]);
  await eventually(() => expect(directory.run(top, { LIKES_URL: url })).toContain("/hello"));
});

test("on a Hugo site, a post has one count on its page, in the list and for a button with no item", async ({ site }) => {
  const [config, partial, call] = await blocksOf("docs/guides/hugo.md");
  const directory = await Directory.make();
  directory.run("likes init --preset blog --yes");
  const { url } = await directory.dev();
  await directory.write({
    "hugo.toml": `baseURL = "${site.url}"\n${config}`,
    "layouts/partials/like.html": partial,
    "layouts/_default/single.html": `${call}<like-button></like-button>`,
    "layouts/index.html": `{{ range site.RegularPages }}${call}{{ end }}`,
    "content/posts/café.md": "---\ntitle: A café\n---\n",
  });
  directory.run("hugo", { HUGO_PARAMS_LIKES: url });
  expect(directory.run("find public -name 'likes*'")).toBe("");

  const page = await site.newPage();
  await page.goto(site.serve("/", await directory.read("public/index.html")));
  await like(page);
  await page.goto(site.serve("/posts/caf%C3%A9/", await directory.read("public/posts/café/index.html")));
  await becomes(() => page.$$eval("like-button[liked]", (liked) => liked.length), 2);
});

/** The least Django project around the guide's files. Whoever asks is user 7. */
const DJANGO_SITE = `
import os

SECRET_KEY = "test"
ALLOWED_HOSTS = ["*"]
ROOT_URLCONF = "urls"
MIDDLEWARE = ["django.middleware.csrf.CsrfViewMiddleware"]
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "DIRS": ["."], "OPTIONS": {"context_processors": ["likes.context"]}}]
LIKES_URL = os.environ["LIKES_URL"]
LIKES_HOOK_SECRET = os.environ["HOOK"]
LIKES_KEY_JSON = open("likes-key.json").read()
`;

const DJANGO_URLS = `
from types import SimpleNamespace
from django.http import JsonResponse
from django.shortcuts import render
from django.urls import path
import likes

heard = []
likes.like_changed.connect(lambda change, **_: heard.append(change), weak=False)

def post(request):
    request.user = SimpleNamespace(is_authenticated=True, pk=7)
    return render(request, "post.html", {"post": {"pk": 42}})

urlpatterns = [path("post", post), path("hooks/likes", likes.webhook), path("heard", lambda _: JsonResponse(heard, safe=False))]
`;

test("a Django site signs its user's token, and takes only the stack's webhook", async ({ site }) => {
  const [module, template] = await blocksOf("docs/guides/django.md");
  const { url: django, close } = await listen(() => {});
  close();
  const directory = await Directory.make();
  directory.run("likes init --yes");
  await directory.write({
    "likes.yaml": `webhooks: [{url: "${django}/hooks/likes", secret: "env:HOOK"}]`,
    "likes.py": module,
    "post.html": template,
    "settings.py": DJANGO_SITE,
    "urls.py": DJANGO_URLS,
  });
  const HOOK = `whsec_${randomBytes(32).toString("base64")}`;
  const stack = await directory.dev({ HOOK });
  const args = ["runserver", new URL(django).host, "--noreload", "--settings=settings", "--pythonpath=."];
  const env = { PATH: process.env.PATH, LIKES_URL: stack.url, HOOK };
  const server = spawn("django-admin", args, { cwd: directory.path, env, stdio: "ignore" });
  onTestFinished(() => void server.kill());
  const heard = async (): Promise<unknown> => (await fetch(`${django}/heard`)).json();
  await becomes(heard, []);

  const headers = { "webhook-id": "1", "webhook-timestamp": `${Math.floor(Date.now() / 1000)}`, "webhook-signature": "v1,AAAA" };
  expect((await fetch(`${django}/hooks/likes`, { method: "POST", headers, body: '{"data":{}}' })).status).toBe(401);
  const page = await site.newPage();
  await page.goto(`${django}/post`);
  await like(page);
  await becomes(heard, [expect.objectContaining({ user: "7", item: "42", reaction: "like" })]);
});

test("a React server component gives the button its count before the stack has answered the page", async ({
  site,
  stack,
  network,
}) => {
  const [component] = await blocksOf("docs/guides/react.md");
  await stack.backend.as("ada").like({ type: "post", item: "a&b" });
  const contents = `${component}
    import { prerenderToNodeStream } from "react-dom/static";
    prerenderToNodeStream(<Likes {...JSON.parse(process.env.PROPS)} />).then(({ prelude }) => prelude.pipe(process.stdout));`;
  const stdin = { contents, resolveDir: process.cwd(), loader: "jsx" } as const;
  const directory = await Directory.make();
  await build({ stdin, platform: "node", bundle: true, jsx: "automatic", outfile: join(directory.path, "render.cjs") });
  const html = directory.run("node render.cjs", {
    PROPS: JSON.stringify({ stack: stack.url, token: await stack.token("ada"), item: "a&b" }),
  });

  const mend = network.inject(/v1\/(config|counts)/, cut);
  const page = await site.newPage();
  await page.goto(site.serve("/react", html.replace(stack.url, network.url)));
  await becomes(() => heartOf(page), [["liked"], "1"]);
  mend();
  await page.locator("like-button >>> [part~=button]").click();
  await becomes(() => stack.held("ada", "a&b"), []);
});

test("a mobile app's taps end as they were made, in whatever order they are sent", async ({ stack }) => {
  const [script] = await blocksOf("docs/guides/mobile.md");
  const [MORNING, NOON] = [5, 2].map((hours) => new Date(Date.now() - hours * 3600_000).toISOString());
  const statuses = (await Directory.make()).run(script, { LIKES_URL: stack.url, TOKEN: await stack.token("ada"), MORNING, NOON });
  expect(statuses).toMatch(/^(20[02]\n){3}$/);
  expect([await stack.held("ada", "42"), await stack.held("ada", "43")]).toEqual([[], ["like"]]);
});

test("the table for a warehouse has a row for each like that counts, and no other", async ({ stack }) => {
  const [script] = await blocksOf("docs/migration.md", "Into a warehouse");
  const { backend } = stack;
  const article = { type: "article", item: "A" };
  const visitors = ["claimed", "unclaimed"].map((name) => name.repeat(4));
  for (const user of ["ada", "bot", "fickle", "old"]) await backend.as(user).like(article);
  for (const secret of visitors) await backend.asVisitor(secret).like(article);
  await backend.as("fickle").unlike(article);
  await stored(stack);
  await backend.admin.wait(await backend.admin.block("bot", "spam"));
  await backend.admin.wait(await backend.as("grace").claim(visitors[0]));
  await backend.admin.wait(await backend.admin.merge({ from: "old", into: "new" }));
  const directory = await Directory.make();
  directory.run(script, { LIKES_URL: stack.url });
  const rows = (await directory.read("table.jsonl")).trim().split("\n");
  expect(rows.map((row) => JSON.parse(row).user ?? "a visitor").sort()).toEqual(["a visitor", "ada", "grace", "new"]);
});
