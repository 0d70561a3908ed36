// All that the buttons of a page know, and what they do as the page, its user and its settings change.
import { Clicks } from "./clicks.js";
import type { Environment } from "./environment.js";
import { Items } from "./items.js";
import { Live } from "./live.js";
import { Outbox } from "./outbox.js";
import { Outcomes } from "./outcomes.js";
import { Owners } from "./owners.js";
import { Reads } from "./reads.js";
import { Service } from "./service.js";
import { defaultSettings, type Settings } from "./settings.js";
import { SignIn } from "./sign-in.js";
import { Store } from "./storage.js";
import { Types } from "./types.js";
import { SECRET, Visitor } from "./visitor.js";

/** The tab that clicked may close before it has sent, so the others try after this long. */
const STAND_IN_MS = 2000;

export class Page {
  readonly settings = defaultSettings();
  readonly browserStore = new Store(this, () => this.environment.localStorage());
  readonly tabStore = new Store(this, () => this.environment.sessionStorage());
  readonly service = new Service(this);
  readonly types = new Types(this);
  readonly signIn = new SignIn(this);
  readonly visitor = new Visitor(this);
  readonly items = new Items(this);
  readonly reads = new Reads(this);
  readonly live = new Live(this);
  readonly clicks = new Clicks(this);
  readonly owners = new Owners(this);
  readonly outbox = new Outbox(this);
  readonly outcomes = new Outcomes(this);

  constructor(readonly environment: Environment) {}

  /** Every route's address starts with this. */
  get base(): string {
    return this.settings.api.replace(/\/?$/, "/v1/");
  }

  start(): void {
    this.owners.watchDeadline();
    // The site's own script may be about to configure.
    this.outbox.drainIn(0);
  }

  configure(options: Partial<Settings>): void {
    const { icons, images, text, ...changes } = options;
    Object.assign(this.settings, changes);
    Object.assign(this.settings.icons, icons);
    Object.assign(this.settings.images, images);
    Object.assign(this.settings.text, text);
    this.signIn.forget();
    this.resume();
  }

  resume(): void {
    this.reads.refresh();
    this.outbox.drain();
    this.items.renderAll();
  }

  /** The user may have changed in another tab or window. */
  comeBack(): void {
    this.signIn.ask();
    this.reads.refresh([]);
    this.live.poll();
    this.outbox.drain();
  }

  followStorage(key: string | null, newValue: string | null): void {
    if (!key?.startsWith("likes ")) return;
    // Another tab has signed in, and claims what this one shows as the visitor's.
    if (key.endsWith(SECRET) && !newValue && !this.signIn.shown) {
      this.items.forgetUser(false);
      this.reads.refresh();
    }
    this.items.renderAll();
    this.environment.after(STAND_IN_MS, () => this.outbox.drain());
  }
}
