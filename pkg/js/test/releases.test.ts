// What earlier releases left in a browser.
import { expect } from "vitest";
import { testWithRow as test } from "./support/fixtures.js";
import { becomes, Tab } from "./support/tab.js";

const ADA = String.raw`"[null,\"ada\"]"`;
const SECRET = "11423897587193948321-2510655229800366350-17395054651744292284";

/** Names and values as releases 5ad1db2 and e751d65 wrote them, but for the times. The release before them kept nothing. */
const keptAt = (time: number): Record<string, string> => ({
  [`click [${ADA},"post","X",""]`]: `{"who":${ADA},"type":"post","item":"X","time":${time},"offset":-6,"on":true,"reaction":"like","several":false}`,
  [`click [${ADA},"post","gone",""]`]: `{"who":${ADA},"type":"post","item":"gone","time":${time},"offset":0,"on":false,"reaction":"","several":false}`,
  [`click [${ADA},"message","M","🎉"]`]: `{"who":${ADA},"type":"message","item":"M","time":${time},"offset":-6,"on":true,"reaction":"🎉","several":true}`,
  [`click [${ADA},"article","unread",""]`]: `{"who":${ADA},"type":"article","item":"unread","time":${time},"offset":0,"on":true,"reaction":""}`,
  'click ["","article","A",""]': `{"who":"","type":"article","item":"A","time":${time},"offset":-6,"on":true,"reaction":"love","several":false}`,
  "not-before": `${time}`,
  visitor: SECRET,
});

test("clicks and a visitor's secret that earlier releases kept are sent, with their dates", async ({ site, stack, network }) => {
  const time = Date.now() - 3600_000;
  await stack.backend.as("ada").like({ type: "post", item: "gone" }, { at: new Date(time - 60_000) });
  await stack.backend.asVisitor(SECRET).like({ type: "article", item: "B" });
  const tab = new Tab(await site.newPage());
  await site.leave(tab);
  await tab.page.evaluate(
    (kept, prefix) => {
      for (const name in kept) localStorage.setItem(prefix + name, kept[name]);
    },
    keptAt(time),
    `likes ${network.url}/v1/ `,
  );

  await site.follow(tab, "No buttons here.");
  const items = ["post X", "post gone", "message M", "article unread", "article A", "article B"].map((name) => name.split(" "));
  await becomes(
    () => Promise.all(items.map(([type, item]) => stack.held("ada", item, type))),
    [["like"], [], ["🎉"], ["like"], ["love"], ["like"]],
  );
  const [like] = network.seen(/^PUT .*item=X/);
  const sentDate = Date.parse(`${new URLSearchParams(like.line.split("?")[1]).get("at")}`);
  expect(Math.abs(sentDate - time)).toBeLessThan(60_000);
});
