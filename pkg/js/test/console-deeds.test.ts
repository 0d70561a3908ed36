// How the console reads the audit trail.
import { expect, test } from "vitest";
import { deedsOf } from "../console/screens/audit/deeds.js";
import type { AuditEntry } from "../src/client/index.js";

const entry = (minute: number, action: AuditEntry["action"], fields: Partial<AuditEntry>): AuditEntry => ({
  at: new Date(minute * 60_000).toISOString(),
  action,
  by: "mo",
  reason: "ring",
  outcome: "done",
  ...fields,
});

test("blocks that were made together are one deed, whose undoing spares those blocked anew since", () => {
  const deeds = deedsOf([
    entry(9, "block", { user: "bob" }),
    entry(5, "block", { user: "ada" }),
    entry(5, "block", { user: "bob" }),
    entry(5, "block", { user: "eve", by: "kim" }),
  ]);
  expect(deeds.map(({ users, standingUsers }) => [users, standingUsers])).toEqual([
    [["bob"], ["bob"]],
    [["ada", "bob"], ["ada"]],
    [["eve"], ["eve"]],
  ]);
});

test("a deed stands until a later one that did not fail replaces it", () => {
  const deeds = deedsOf([
    entry(6, "restore", { job: "A" }),
    entry(5, "restore", { job: "B", outcome: "failed" }),
    entry(4, "remove", { job: "A" }),
    entry(3, "remove", { job: "B" }),
    entry(2, "unlock", { type: "video", item: "X" }),
    entry(1, "lock", { type: "post", item: "X" }),
    entry(0, "lock", { type: "video", item: "X" }),
  ]);
  expect(deeds.map(({ stands }) => stands)).toEqual([true, true, false, true, true, true, false]);
});

test("blocks that end at different times are different deeds", () => {
  const until = "2090-01-01T00:00:00Z";
  const deeds = deedsOf([
    entry(5, "block", { user: "bob", until }),
    entry(5, "block", { user: "eve", until }),
    entry(5, "block", { user: "ada" }),
  ]);
  expect(deeds.map(({ users, until }) => [users, until])).toEqual([
    [["bob", "eve"], until],
    [["ada"], undefined],
  ]);
});
