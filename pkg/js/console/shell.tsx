/** @jsxImportSource preact */
import type { VNode } from "preact";
import type { Config, Status } from "../src/client/index.js";
import { Actions } from "./actions/actions.js";
import { type Load, useLoad } from "./load.js";
import { Brand } from "./parts/brand.js";
import { Finder } from "./parts/finder.js";
import { Id } from "./parts/ids.js";
import { Loaded } from "./parts/loaded.js";
import { Screen } from "./parts/screen.js";
import { addresses, type Route } from "./routes.js";
import { AuditScreen } from "./screens/audit/screen.js";
import { BlocksScreen } from "./screens/blocks.js";
import { ItemScreen } from "./screens/item/screen.js";
import { Overview } from "./screens/overview.js";
import { UserScreen } from "./screens/user.js";
import { type Stack, StackContext } from "./session.js";
import { isForbidden } from "./trouble.js";

const SECTIONS = [
  { screen: "", label: "Overview", address: addresses.overview() },
  { screen: "blocks", label: "Blocks", address: addresses.blocks() },
  { screen: "audit", label: "Audit trail", address: addresses.audit() },
];

/** What surrounds every screen. */
export function Shell({ route, name, onSignOut }: { route: Route; name?: string; onSignOut(): void }): VNode {
  // Anyone may read the config, so a moderator's route tells whether this token is of any use here.
  const config = useLoad(
    "config",
    async (client) => (await Promise.all([client.config(), client.admin.blocks({ limit: 1 })]))[0],
  );
  const status = useLoad("status", (client) => client.admin.status());
  const isAdmin = status.value ? true : isForbidden(status.error) ? false : undefined;
  return (
    <>
      <header class="top">
        <Brand />
        <nav aria-label="Sections">
          {SECTIONS.map(({ screen, label, address }) => (
            <a key={screen} href={address} aria-current={screen === route.screen ? "page" : undefined}>
              {label}
            </a>
          ))}
        </nav>
        {config.value && <Finder types={config.value.types} />}
        <div class="account">
          {name && <Id text={name} />}
          {isAdmin && <span class="badge">admin</span>}
          <button type="button" class="plain" onClick={onSignOut}>
            Sign out
          </button>
        </div>
      </header>
      <main>
        {config.value ? (
          <StackContext.Provider value={stackOf(config.value, isAdmin)}>
            <Actions>{screenOf(route, status)}</Actions>
          </StackContext.Provider>
        ) : (
          <Opening config={config} />
        )}
      </main>
    </>
  );
}

const stackOf = ({ types, by_type }: Config, isAdmin?: boolean): Stack => ({
  types,
  isAdmin,
  isPrivate: (type) => !!by_type[type]?.private,
  keepsNetworks: (type) => !!by_type[type]?.networks,
});

function Opening({ config }: { config: Load<Config> }): VNode {
  if (!isForbidden(config.error)) return <Loaded load={config}>{() => null}</Loaded>;
  return (
    <Screen title="This token is not a moderator’s" fixed>
      <p class="card">
        The console is for moderators and admins. Choose “Sign out”, and sign in with a link from <code>likes console</code>.
      </p>
    </Screen>
  );
}

function screenOf({ screen, fields }: Route, status: Load<Status>): VNode {
  const { type, item, user, by, job, window } = fields;
  if (screen === "") return <Overview window={window === "day" ? "day" : "hour"} status={status} />;
  if (screen === "item" && type && item) return <ItemScreen key={addresses.item({ type, item })} target={{ type, item }} />;
  if (screen === "user" && user) return <UserScreen key={addresses.user(user)} user={user} type={type} />;
  if (screen === "blocks") return <BlocksScreen />;
  if (screen === "audit") return <AuditScreen view={{ item, user, by, job }} />;
  return (
    <Screen title="There is no such screen" fixed>
      <p class="card">
        The address may have been cut short. <a href={addresses.overview()}>Go to the overview</a>.
      </p>
    </Screen>
  );
}
