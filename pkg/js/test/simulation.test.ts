// Tabs and windows, users who change with no event, tokens that expire or stall, and lost answers, at random.
// LIKES_TEST_SEEDS=FIRST-LAST runs other seeds.
import { expect, test } from "vitest";
import { Browser } from "./simulation/browser.js";
import { heldAfter, Service, TYPES, type Type, USERS } from "./simulation/service.js";
import { ITEMS, SiteTab, type Tap } from "./simulation/tab.js";
import { World } from "./simulation/world.js";

const [FIRST_SEED, LAST_SEED = FIRST_SEED] = (process.env.LIKES_TEST_SEEDS ?? "1-200").split("-").map(Number);
const STEPS = 60;
const TABS = 3;
const CALM_MS = 180_000;

/** Lets people do as they please while things fail, and returns their tabs. */
async function play(browser: Browser): Promise<SiteTab[]> {
  const { world } = browser;
  browser.user = USERS[0];
  const tabs = Array.from({ length: TABS }, (_, i) => new SiteTab(browser, `tab ${i}`));
  let front = tabs[0];
  const tap = (): void => {
    const ref = world.pick(ITEMS);
    front.focus();
    front.tap(ref, world.pick(TYPES[ref.type as Type].reactions));
  };
  const changeWindow = (): void => {
    front = world.pick(tabs);
  };
  const changeTab = (): void => {
    front.hide();
    browser.focused = undefined;
    changeWindow();
  };
  const changeUser = (): void => {
    browser.user = world.pick([...USERS, ...USERS, ""]);
    world.note(`the session is now "${browser.user}"`);
    if (world.pick([true, false])) front.configure();
  };
  const others = [changeWindow, changeTab, changeUser, () => front.followLink(), () => world.pick(tabs).renewToken()];
  for (let step = 0; step < STEPS; step++) {
    await world.pass(world.pick([5, 100, 400, 1000, 3000, 10_000]));
    world.pick([tap, tap, tap, tap, tap, tap, ...others])();
  }
  // Nothing else happens in the very instant of the last step.
  await world.pass(5);
  return tabs;
}

/** Ends the faults. Each user then signs in once, and looks at every tab. */
async function calm(browser: Browser, tabs: SiteTab[]): Promise<void> {
  browser.world.faulty = false;
  for (const tab of tabs) tab.renewToken();
  for (const user of [browser.user, ...USERS]) {
    browser.user = user;
    browser.focused = undefined;
    for (const tab of tabs) tab.focus();
    await browser.world.pass(CALM_MS);
  }
}

/** The manual's rule: whose a tap is, or "" if it is to be undone. */
function ownerOf({ onShow, given, at, lastQuestion }: Tap): string {
  const [first] = given;
  const owner = onShow ?? (first.at - at < 30_000 ? first.user : "");
  const deciding = given.slice(0, given.findIndex(({ question }) => question > lastQuestion) + 1);
  return deciding.every(({ user }) => user === owner) ? owner : "";
}

/** Returns how many taps stood. */
async function run(world: World): Promise<number> {
  const service = new Service(world);
  const browser = new Browser(world, service);
  const tabs = await play(browser);
  await calm(browser, tabs);

  const taps = tabs.flatMap((tab) => tab.taps).map((tap) => ({ ...tap, user: ownerOf(tap) }));
  for (const { user, type, on, at } of service.changes) {
    const tap = taps.find((tap) => tap.at === at);
    expect(tap, "a stored change is a tap of that user's").toMatchObject({ user, type, on });
    expect(tap?.refusal, "a tap that is stored was not called undone").toBeUndefined();
  }
  // Only a dead token may cost a tap that passes the rule.
  const isStored = (tap: Tap): boolean => service.changes.some(({ at }) => at === tap.at);
  const standing = taps.filter((tap) => tap.user && (isStored(tap) || tap.refusal !== 401));
  for (const ref of ITEMS) {
    for (const user of USERS) {
      expect(heldAfter(service.changes, user, ref), `${user}'s last tap on the ${ref.type} is stored`).toEqual(
        heldAfter(standing, user, ref),
      );
    }
    for (const tab of tabs) {
      const { held = [], count } = service.count(ref, browser.user);
      expect(tab.shows(ref), `${tab.name} shows the ${ref.type} as it is stored`).toEqual({ held, count, waiting: 0 });
    }
  }
  expect([...browser.storage.keys()].filter((key) => key.includes("click"))).toEqual([]);
  return standing.length;
}

test("the last tap of each user is what is stored and shown, and none is stored as another's", async () => {
  let standing = 0;
  for (let seed = FIRST_SEED; seed <= LAST_SEED; seed++) {
    const world = new World(seed);
    standing += await run(world).catch((error) => {
      if (FIRST_SEED === LAST_SEED) console.log(world.story.join("\n"));
      error.message = `LIKES_TEST_SEEDS=${seed} tells the story: ${error.message}`;
      throw error;
    });
  }
  // A button that refused every tap would pass all the checks above.
  expect(standing / (LAST_SEED - FIRST_SEED + 1)).toBeGreaterThan(STEPS / 4);
}, 900_000);

function calmBrowser(seed: number): Browser {
  const world = new World(seed);
  world.faulty = false;
  return Object.assign(new Browser(world, new Service(world)), { user: "ann" });
}

test("a tap that waited for its token is not lost to a later one in a tab whose token is dead", async () => {
  for (let seed = 1; seed <= 20; seed++) {
    const browser = calmBrowser(seed);
    const [slow, dead] = [6000, 3000].map((tokenMs) => new SiteTab(browser, `${tokenMs}`, tokenMs, false));
    await browser.world.pass(20_000);
    dead.renewToken(0);
    slow.tap(ITEMS[0], "like");
    // At 1,000 the dead tab would give up in the very millisecond that word of the earlier tap is on its way, and both would be undone.
    await browser.world.pass(1100);
    dead.tap(ITEMS[0], "like");
    await browser.world.pass(CALM_MS);
    expect(heldAfter(browser.service.changes, "ann", ITEMS[0]), `seed ${seed}`).toEqual(["like"]);
  }
});

// Chance alone seldom meets the one instant that matters.
test("a tab with a dead token does not call a tap undone that another tab starts to save, at whatever instant", async () => {
  const endings = new Set<string>();
  for (let startMs = 450; startMs < 1100; startMs++) {
    const browser = calmBrowser(1);
    const { world, service } = browser;
    const [fresh, old] = ["fresh", "old"].map((name) => new SiteTab(browser, name, 0, false));
    await world.pass(1000);
    old.renewToken(0);
    const tap = old.tap(ITEMS[0], "like");
    fresh.hide();
    world.after(startMs, () => fresh.focus());
    await world.pass(10_000);
    endings.add(`${tap?.refusal ? "refused" : "accepted"} and ${service.changes.length ? "stored" : "not stored"}`);
  }
  expect([...endings]).toEqual(["accepted and stored", "refused and not stored"]);
});
