// The demo page of likes dev.
import { submitPost } from "./adding.js";
import { cards } from "./cards.js";
import { USERS } from "./content.js";
import { byId, element, fill } from "./dom.js";
import { clearInbox } from "./inbox.js";
import { clearOwnLists, LISTS, lengthen } from "./lists.js";
import { setUser, user } from "./memory.js";
import { keepRefreshing, refreshSoon } from "./refresh.js";
import { causeOf, configureButtons, connect, plantRing } from "./stack.js";
import { sendCrowd } from "./stores.js";

function signIn(name: string): void {
  setUser(name);
  for (const button of byId("users").children) button.ariaPressed = `${button.getAttribute("value") === name}`;
  fill(byId("me"), name || "Nobody");
  clearOwnLists();
  clearInbox();
  configureButtons(name);
  refreshSoon();
}

/** Lets a button start some work, one run at a time. What it reports stays until the next run. */
function offer(id: string, failure: string, work: (report: HTMLElement) => Promise<void>): void {
  const button = byId<HTMLButtonElement>(id);
  const report = byId(`${id}-report`);
  button.onclick = async () => {
    button.disabled = true;
    fill(report);
    await work(report).catch((error) => fill(report, `${failure}: ${causeOf(error)}.`));
    button.disabled = false;
  };
}

for (const name of [...USERS, ""]) {
  const button = element("button", { value: name }, name || "signed out");
  button.onclick = () => signIn(name);
  byId("users").append(button);
}

for (const id of LISTS) {
  byId(`more-${id}`).onclick = () => {
    lengthen(id);
    refreshSoon();
  };
}

byId("add").onsubmit = submitPost;

offer("viral", "Not all were sent", async () => sendCrowd(await connect("backend"), cards[0]));

offer("ring", "Not planted", async (report) => {
  fill(report, "Planting. This takes several seconds…");
  const { type, item } = await plantRing();
  const link = element("a", { href: "/dev/console", target: "_blank" }, "Find it in the console");
  fill(report, `A ring has liked the ${type} “${item}”. `, link);
});

addEventListener("like-change", refreshSoon);
signIn(user);
keepRefreshing();
