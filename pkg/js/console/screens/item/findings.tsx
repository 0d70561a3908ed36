/** @jsxImportSource preact */
// What an investigation found, each with a button that picks its likes.
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Count, Investigation } from "../../../src/client/index.js";
import { Bar, Card, Empty } from "../../parts/card.js";
import { Chips, ItemLink, UserLink } from "../../parts/ids.js";
import { useStack } from "../../session.js";
import { counted, figure, networkName } from "../../words.js";
import { type Picked, pickGroup, pickNetwork, pickVisitors } from "./picks.js";

const FEW_NETWORKS = 5;

export interface Picking {
  picked?: Picked;
  onPick(picked: Picked | undefined): void;
}

type FindingsProps = Picking & { type: string; found: Investigation };

export function PickButton({ pick, picked, onPick, children }: Picking & { pick: Picked; children: ComponentChildren }): VNode {
  const isPicked = pick.key === picked?.key;
  return (
    <button type="button" class="pick" aria-pressed={isPicked} onClick={() => onPick(isPicked ? undefined : pick)}>
      {children}
    </button>
  );
}

function reachOf({ more, looked_at, since, until }: Investigation, count?: Count): string {
  if (more) return `The last ${figure(looked_at)} to arrive were looked at`;
  if (since || until) return `${figure(looked_at)} arrived in this stretch`;
  const unseen = (count?.count ?? 0) - looked_at;
  return unseen > 0
    ? `With ${figure(unseen)} that are imported totals, or have only just come`
    : "Without those blocked or removed";
}

export function Figures({ count, found, ...picking }: Picking & { count?: Count; found: Investigation }): VNode {
  const { looked_at, visitors, newcomers, backdated } = found;
  const share = (n: number): VNode => (
    <>
      {figure(n)} {n > 0 && <small>{Math.round((100 * n) / looked_at) || "<1"}%</small>}
    </>
  );
  return (
    <dl class="figures">
      <div>
        <dt>Likes</dt>
        <dd class="figure">{count?.count === undefined ? "–" : figure(count.count)}</dd>
        <dd class="hint">{reachOf(found, count)}</dd>
      </div>
      <div>
        <dt>Visitors</dt>
        <dd class="figure">
          {share(visitors)}
          {visitors > 0 && (
            <PickButton pick={pickVisitors(found)} {...picking}>
              Pick<span class="unseen"> visitors</span>
            </PickButton>
          )}
        </dd>
        <dd class="hint">Were not signed in</dd>
      </div>
      <div>
        <dt>Newcomers</dt>
        <dd class="figure">{share(newcomers)}</dd>
        <dd class="hint">Have liked nothing else</dd>
      </div>
      <div>
        <dt>Backdated</dt>
        <dd class="figure">{share(backdated)}</dd>
        <dd class="hint">Were sent late, or claim to be</dd>
      </div>
    </dl>
  );
}

export function Groups({ type, found, ...picking }: FindingsProps): VNode {
  const { groups } = found;
  const hint =
    "A group is a suspicion, not a verdict: a club of real fans looks much like a vote ring. Open a few accounts first.";
  return (
    <Card title="Groups" hint={groups.length > 0 && hint}>
      {groups.length === 0 && <Empty>No accounts were found to move together.</Empty>}
      {groups.map((group) => (
        <div key={group.users[0]} class="group">
          <div class="line">
            <h3>{group.reason}</h3>
            <PickButton pick={pickGroup(found, group)} {...picking}>
              Pick this group
            </PickButton>
          </div>
          <dl>
            <dt>Accounts</dt>
            <dd>
              <Chips ids={group.users} few={4}>
                {(user) => <UserLink user={user} type={type} />}
              </Chips>
            </dd>
            <dt>Items</dt>
            <dd>
              <Chips ids={group.items} few={3}>
                {(item) => <ItemLink type={type} item={item} />}
              </Chips>
            </dd>
          </dl>
        </div>
      ))}
    </Card>
  );
}

export function Networks({ type, found, ...picking }: FindingsProps): VNode {
  const { networks } = found;
  const { keepsNetworks } = useStack();
  const [showsAll, setShowsAll] = useState(false);
  return (
    <Card title="Networks" hint={networks.length > 0 && "An office, a school or a phone carrier is one network too."}>
      {networks.length === 0 ? (
        <Empty>{keepsNetworks(type) ? "No network is known for these likes." : "Networks are not kept for this type."}</Empty>
      ) : (
        <ol class="bars with-buttons">
          {(showsAll ? networks : networks.slice(0, FEW_NETWORKS)).map(({ network, likes }) => (
            <li key={network}>
              <code title={network}>{networkName(network)}</code>
              <Bar value={likes} most={networks[0].likes} />
              <b>{figure(likes)}</b>
              <PickButton pick={pickNetwork(found, network)} {...picking}>
                Pick<span class="unseen"> network {networkName(network)}</span>
              </PickButton>
            </li>
          ))}
        </ol>
      )}
      {networks.length > FEW_NETWORKS && (
        <button type="button" class="plain" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Show fewer" : `Show all ${counted(networks.length, "network")}`}
        </button>
      )}
    </Card>
  );
}
