// Tabs, users, tokens that expire or stall, and lost answers, at random. LIKES_TEST_SEEDS=FIRST-LAST runs other seeds.
import { expect, test } from "vitest";
import { Browser } from "./simulation/browser.js";
import { heldAfter, Service, TYPES, type Type, USERS } from "./simulation/service.js";
import { ITEMS, SiteTab, type Tap } from "./simulation/tab.js";
import { World } from "./simulation/world.js";

const [FIRST_SEED, LAST_SEED = FIRST_SEED] = (process.env.LIKES_TEST_SEEDS ?? "1-200").split("-").map(Number);
const STEPS = 60;
const TABS = 3;
const CALM_MS = 180_000;

/** Lets people do as they please while things fail, and returns their taps and the tabs that are left. */
async function play(browser: Browser): Promise<{ taps: Tap[]; tabs: SiteTab[] }> {
  const { world } = browser;
  const someone = (): string => world.pick([...USERS, ...USERS, USERS[0], ""]);
  const tabs = Array.from({ length: TABS }, (_, i) => new SiteTab(browser, `tab ${i}`, someone()));
  const taps: Tap[] = [];
  let front = 0;
  const tap = (): void => {
    const ref = world.pick(ITEMS);
    tabs[front].show();
    const made = tabs[front].tap(ref, world.pick(TYPES[ref.type as Type].reactions));
    if (made) taps.push(made);
  };
  const changeTab = (): void => {
    // Two windows may both be in view.
    if (world.pick([true, false])) tabs[front].page.setHidden(true);
    front = world.pick([...tabs.keys()]);
  };
  const reload = (): void => {
    world.note(`tab ${front}: reloaded`);
    tabs[front].page.close();
    tabs[front] = new SiteTab(browser, `tab ${front}`, someone());
  };
  const changeUser = (): void => tabs[front].signIn(someone());
  const renewToken = (): void => world.pick(tabs).renewToken();
  const signOutElsewhere = (): unknown => world.fails(0.3) && tabs[front].signOutElsewhere();
  const others = [changeTab, changeTab, reload, changeUser, renewToken, signOutElsewhere];
  for (let step = 0; step < STEPS; step++) {
    await world.pass(world.pick([5, 100, 400, 1000, 3000, 10_000]));
    world.pick([tap, tap, tap, tap, tap, tap, tap, ...others])();
  }
  // Nothing else happens in the very instant of the last step.
  await world.pass(5);
  return { taps, tabs };
}

/** Ends the faults. Each user then comes back once, and the tabs that were open are told nothing. */
async function calm(browser: Browser, tabs: SiteTab[]): Promise<void> {
  browser.world.faulty = false;
  for (const tab of tabs) {
    if (tab.isDeserted) tab.signIn("");
    tab.renewToken();
    tab.show();
  }
  await browser.world.pass(CALM_MS);
  for (const user of USERS) new SiteTab(browser, `${user}'s return`, user);
  await browser.world.pass(CALM_MS);
}

/** The token function never answered for this tap, and what it had said before was nothing to go by. */
const mayLackOwner = ({ stay, question, firstQuestion }: Tap): boolean =>
  stay.answeredUpTo < (stay.failed ? question : firstQuestion);

async function run(world: World): Promise<Tap[]> {
  const service = new Service(world);
  const browser = new Browser(world, service);
  const { taps, tabs } = await play(browser);
  await calm(browser, tabs);

  const tapOf = (at: number): Tap | undefined => taps.find((tap) => tap.at === at);
  for (const { user, type, on, at } of service.changes) {
    expect(tapOf(at), "a stored change is a tap of that user's").toMatchObject({ user, type, on });
    expect(tapOf(at)?.refused, "a tap that is stored was not called undone").toBeFalsy();
    expect(tapOf(at)?.stranger, "a tap that is stored was made before its user had gone").toBeFalsy();
  }
  // A tap may be lost only if the page was told, or if the page never said whose it was.
  const isStored = (tap: Tap): boolean => service.changes.some(({ at }) => at === tap.at);
  const standing = taps.filter((tap) => !tap.refused && (isStored(tap) || !mayLackOwner(tap)));
  for (const ref of ITEMS) {
    for (const user of USERS) {
      expect(heldAfter(service.changes, user, ref), `${user}'s last tap on the ${ref.type} is stored`).toEqual(
        heldAfter(standing, user, ref),
      );
    }
    for (const tab of tabs) {
      const { held = [], count } = service.count(ref, tab.user);
      expect(tab.shows(ref), `${tab.page.name} shows the ${ref.type} as it is stored`).toEqual({ held, count, waiting: 0 });
    }
  }
  expect([...browser.storage.keys()].filter((key) => key.includes("click"))).toEqual([]);
  return standing;
}

test("the last tap of each user is what is stored and shown, and none is stored as another's", async () => {
  let standing = 0;
  for (let seed = FIRST_SEED; seed <= LAST_SEED; seed++) {
    const world = new World(seed);
    const taps = await run(world).catch((error) => {
      if (FIRST_SEED === LAST_SEED) console.log(world.story.join("\n"));
      error.message = `LIKES_TEST_SEEDS=${seed} tells the story: ${error.message}`;
      throw error;
    });
    standing += taps.length;
  }
  // A button that refused every tap would pass all the checks above.
  expect(standing / (LAST_SEED - FIRST_SEED + 1)).toBeGreaterThan(STEPS / 4);
}, 900_000);

function calmBrowser(seed: number): Browser {
  const world = new World(seed);
  world.faulty = false;
  return new Browser(world, new Service(world));
}

test("a tap that waited for its token is not lost to a later one in a tab whose token is dead", async () => {
  for (let seed = 1; seed <= 20; seed++) {
    const browser = calmBrowser(seed);
    const [slow, dead] = [6000, 3000].map((tokenMs) => new SiteTab(browser, `${tokenMs}`, "ann", tokenMs));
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
    const [old, fresh] = ["old", "fresh"].map((name) => new SiteTab(browser, name, "ann", 0));
    await world.pass(1000);
    old.renewToken(0);
    const tap = old.tap(ITEMS[0], "like");
    fresh.page.setHidden(true);
    fresh.page.after(startMs, () => fresh.show());
    await world.pass(10_000);
    endings.add(`${tap?.refused ? "refused" : "accepted"} and ${service.changes.length ? "stored" : "not stored"}`);
  }
  expect([...endings]).toEqual(["accepted and stored", "refused and not stored"]);
});
