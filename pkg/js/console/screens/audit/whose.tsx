/** @jsxImportSource preact */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Removal } from "../../../src/client/index.js";
import { useLoad } from "../../load.js";
import { Chips, Id, UserLink } from "../../parts/ids.js";
import { Loaded } from "../../parts/loaded.js";
import { counted, dateAndTime, networkName } from "../../words.js";

/** Shows what a removal matches. The trail does not hold that, so it is read only when asked for. */
export function WhoseLikes({ job }: { job: string }): VNode {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <button type="button" class="plain" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
        Whose likes?
      </button>
      {isOpen && <Matches job={job} />}
    </>
  );
}

function Matches({ job }: { job: string }): VNode {
  const load = useLoad(job, (client) => client.admin.removal(job));
  return (
    <Loaded load={load}>
      {(removal) => (
        <>
          <p>
            The likes {conditionsOf(removal).join(", ") || (!removal.reaction && "of accounts that have no like here now")}
            {removal.reaction && (
              <>
                {" "}
                that include <Id text={removal.reaction} />, with those people’s other reactions
              </>
            )}
            .
          </p>
          {removal.users && <Chips ids={removal.users}>{(user) => <UserLink user={user} />}</Chips>}
        </>
      )}
    </Loaded>
  );
}

function conditionsOf({ users, network, visitors, since, until }: Removal): string[] {
  return [
    users && `of ${counted(users.length, "account")}`,
    visitors && "from visitors",
    network && `from network ${networkName(network)}`,
    since && `since ${dateAndTime(since)}`,
    until && `before ${dateAndTime(until)}`,
  ].filter((condition) => typeof condition === "string");
}
