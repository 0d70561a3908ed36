import { expect, vi } from "vitest";
import { Client, LikesError, newVisitorSecret } from "../src/client/index.js";
import { test } from "./support/fixtures.js";
import { cut, gatewayError, READS, WRITES } from "./support/network.js";
import { becomes } from "./support/tab.js";

const x = { type: "post", item: "X" };

async function collect<T>(entries: AsyncIterable<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const entry of entries) all.push(entry);
  return all;
}

test("ids stay as they are, and the later tap stands", async ({ stack }) => {
  const ada = new Client({ url: `${stack.url}/`, token: () => stack.token("ada") });
  const odd = { type: "message", item: "a+b &c=%2F;é/😀#" };
  expect(await ada.like(odd, { reaction: "🎉" })).toMatchObject({ item: odd.item, held: ["🎉"], count: 1 });
  expect(await ada.unlike(odd, { at: new Date(Date.now() - 60_000) })).toMatchObject({ liked: true, changed: false });
  expect(await ada.unlike(odd, { reaction: "🎉" })).toMatchObject({ liked: false, count: 0 });
  await expect(ada.like({ type: "post", item: "\ud83d" })).rejects.toThrow("item holds half of a character");
  await expect(stack.backend.as(undefined as never).like(x)).rejects.toMatchObject({ status: 400 });
});

test("lists are walked past their first page, and a long feed is split", async ({ stack, network }) => {
  const { backend } = stack;
  const ids = Array.from({ length: 130 }, (_, i) => `n${i}`);
  const rows = ids.flatMap((id) => [
    { ...x, user: id },
    { type: "post", item: id, user: "ada", author: "grace" },
  ]);
  expect(await backend.admin.import(rows)).toMatchObject({ queued: 260, refused: [] });
  await becomes(async () => (await backend.admin.status()).queued, 0);

  const sorted = [...ids].sort();
  expect((await collect(backend.allLikers(x))).map(({ user }) => user).sort()).toEqual(sorted);
  expect((await collect(backend.as("ada").allLikes("post"))).map(({ item }) => item).sort()).toEqual(sorted);
  expect((await collect(backend.as("grace").allReceived("post"))).map(({ item }) => item).sort()).toEqual(sorted);
  expect((await collect(backend.allTop("post", { window: "all" }))).map(({ item }) => item)).toEqual(["X", ...sorted]);
  expect((await backend.likers(x, { among: ["n1", "nobody", "n2"] })).total).toBe(2);
  expect((await backend.likers(x, { among: [] })).total).toBe(0);

  const counts = await new Client({ url: network.url }).counts(ids.map((item) => ({ type: "post", item })));
  expect(counts.map(({ item, count }) => [item, count])).toEqual(ids.map((item) => [item, 1]));
  expect(network.seen(READS)).toHaveLength(2);
});

test("a visitor is claimed, and an admin's jobs run", async ({ stack: { backend } }) => {
  const article = { type: "article", item: "A" };
  const secret = newVisitorSecret();
  await backend.asVisitor(secret).like(article);
  await backend.admin.wait(await backend.as("ada").claim(secret));
  await becomes(() => collect(backend.admin.export("ada")), [expect.objectContaining({ ...article, user: "ada" })]);
  await becomes(() => collect(backend.admin.exportItem(article)), [expect.objectContaining({ ...article, user: "ada" })]);

  await backend.admin.wait(await backend.admin.block("ada", "spam"));
  expect(await collect(backend.admin.allBlocks())).toMatchObject([{ user: "ada", reason: "spam" }]);
  await backend.admin.wait(await backend.admin.unblock("ada"));
  expect(await collect(backend.admin.allBlocks())).toEqual([]);
  expect(await backend.admin.wait(await backend.admin.erase("ada"))).toMatchObject({ kind: "erase" });
  expect(await backend.admin.wait(await backend.admin.deleteItem(article))).toMatchObject({ kind: "delete" });
});

test("what is temporary is retried, after Retry-After, with a new token", async ({ stack, network }) => {
  const token = vi.fn(() => stack.token("ada"));
  for (const fault of [cut, gatewayError(502), gatewayError(504), gatewayError(429, { "retry-after": "2" })]) {
    network.inject(WRITES, fault, 1);
  }
  expect(await new Client({ url: network.url, token }).like(x)).toMatchObject({ count: 1 });
  const [refused, last] = network.seen(WRITES).slice(3);
  expect(last.arrivedAt - refused.arrivedAt).toBeGreaterThan(1990);
  expect(token).toHaveBeenCalledTimes(5);
});

test("an error names its cause, and attempts are bounded", async ({ network }) => {
  const anonymous = new Client({ url: network.url, attempts: 2 });
  const refusal = await anonymous.like(x).catch((error) => error);
  expect(refusal).toBeInstanceOf(LikesError);
  expect(refusal).toMatchObject({ status: 401, detail: "this request needs a bearer token", requestId: expect.any(String) });
  expect(network.seen(WRITES)).toHaveLength(1);

  network.inject(READS, gatewayError(503));
  await expect(anonymous.counts([x])).rejects.toMatchObject({ status: 503, temporary: true });
  expect(network.seen(READS)).toHaveLength(2);

  network.inject(/config/, gatewayError(429, { "retry-after": "86400" }), 1);
  await expect(anonymous.config()).rejects.toMatchObject({ retryAfterMs: 86_400_000 });
});

test("a signal ends the pause between attempts", async ({ network }) => {
  network.inject(/config/, gatewayError(429, { "retry-after": "600" }));
  const stop = new AbortController();
  const asked = new Client({ url: network.url }).with({ signal: stop.signal }).config();
  await becomes(() => network.seen(/config/).length, 1);
  stop.abort(Error("enough"));
  await expect(asked).rejects.toThrow("enough");
});
