/** @jsxImportSource preact */
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Config } from "../src/client/index.js";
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
import { ViewedItemScreen } from "./screens/item/viewed.js";
import { Overview } from "./screens/overview/screen.js";
import { UserScreen } from "./screens/user.js";
import { type Stack, StackContext } from "./session.js";
import { pageOf } from "./site.js";
import { putTokenInAddress, subjectOf, takeTokenFromAddress } from "./token.js";
import { isForbidden } from "./trouble.js";

const SECTIONS = [
  { screen: "", label: "Overview", address: addresses.overview() },
  { screen: "blocks", label: "Blocks", address: addresses.blocks() },
  { screen: "audit", label: "Audit trail", address: addresses.audit() },
];

/** What surrounds every screen. */
export function Shell({ route, token, onSignOut }: { route: Route; token: string; onSignOut(): void }): VNode {
  const config = useLoad("config", (client) => client.config());
  const stack = config.value?.grant && stackOf(config.value);
  const name = subjectOf(token);
  const moderates = stack && !stack.isViewer;
  useBookmark(stack?.isViewer ? token : undefined);
  return (
    <>
      <header class="top">
        <Brand />
        <nav aria-label="Sections">
          {SECTIONS.filter(({ screen }) => moderates || screen === "").map(({ screen, label, address }) => (
            <a key={screen} href={address} aria-current={screen === route.screen ? "page" : undefined}>
              {label}
            </a>
          ))}
        </nav>
        {stack && <Finder types={stack.types} findsUsers={!stack.isViewer} />}
        <div class="account">
          {name && <Id text={name} />}
          {stack?.isAdmin && <span class="badge">admin</span>}
          <button type="button" class="plain" onClick={onSignOut}>
            Sign out
          </button>
        </div>
      </header>
      <main>
        {stack ? (
          <StackContext.Provider value={stack}>
            <Actions>{screenOf(route, stack)}</Actions>
          </StackContext.Provider>
        ) : (
          <Opening config={config} />
        )}
      </main>
    </>
  );
}

/** A viewer's token stays in the address, so that every screen can be kept as a bookmark. */
function useBookmark(token: string | undefined): void {
  useLayoutEffect(() => {
    if (!token) return;
    const keep = (): void => putTokenInAddress(token);
    keep();
    addEventListener("hashchange", keep);
    return () => {
      removeEventListener("hashchange", keep);
      takeTokenFromAddress();
    };
  }, [token]);
}

const stackOf = ({ types, by_type, grant, origins = [] }: Config): Stack => ({
  types,
  isAdmin: grant === "admin",
  isViewer: grant === "view",
  pageOf: (item) => pageOf(item, origins),
  isPrivate: (type) => !!by_type[type]?.private,
  keepsNetworks: (type) => !!by_type[type]?.networks,
});

function Opening({ config }: { config: Load<Config> }): VNode {
  if (!config.value && !isForbidden(config.error)) return <Loaded load={config}>{() => null}</Loaded>;
  return (
    <Screen title="This link does not open the console" fixed>
      <p class="card">
        It is not a moderator’s or a viewer’s, or its user has been blocked. Choose “Sign out”, and sign in with a link from{" "}
        <code>likes console</code>.
      </p>
    </Screen>
  );
}

function screenOf({ screen, fields }: Route, { isViewer }: Stack): VNode {
  const { type, item, user, by, job, window, days, since, until } = fields;
  if (screen === "") return <Overview view={{ type, window, days }} />;
  if (screen === "item" && type && item) {
    const target = { type, item };
    const period = { since, until };
    return isViewer ? (
      <ViewedItemScreen key={addresses.item(target)} target={target} />
    ) : (
      <ItemScreen key={addresses.item(target, period)} target={target} period={period} />
    );
  }
  if (!isViewer) {
    if (screen === "user" && user) return <UserScreen key={addresses.user(user)} user={user} type={type} />;
    if (screen === "blocks") return <BlocksScreen />;
    if (screen === "audit") return <AuditScreen view={{ item, user, by, job }} />;
  }
  return (
    <Screen title="There is no such screen" fixed>
      <p class="card">
        The address may have been cut short. <a href={addresses.overview()}>Go to the overview</a>.
      </p>
    </Screen>
  );
}
