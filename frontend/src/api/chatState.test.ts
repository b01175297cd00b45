import { describe, expect, it } from "vitest";
import { applyUpdate } from "./chatState";
import type { ChatUpdate, Item, Run } from "./schema.gen";

const reply = (index: number, text: string): Item => ({ index, reply: { text } });
const run = (id: string, item_count: number, ...items: Item[]) => ({ id, item_count, items }) as Run;
const update = (run_ids: string[], ...runs: Run[]) => ({ chat: { id: "lead" }, run_ids, runs }) as ChatUpdate;

const held = applyUpdate(
  undefined,
  update(["lead", "child"], run("lead", 2, reply(0, "a"), reply(1, "b")), run("child", 1, reply(0, "c"))),
);

describe("applyUpdate", () => {
  it("puts each changed item at its index", () => {
    const next = applyUpdate(held, update(["lead"], run("lead", 3, reply(2, "new"), reply(1, "changed"))));
    expect(next.runs.lead?.items.map((item) => item.reply?.text)).toEqual(["a", "changed", "new"]);
  });

  it("keeps the identity of what did not change, so that it is not drawn again", () => {
    const next = applyUpdate(held, update(["lead", "child"], run("lead", 2, reply(1, "changed"))));
    expect(next.runs.child).toBe(held.runs.child);
    expect(next.runs.lead?.items[0]).toBe(held.runs.lead?.items[0]);
  });

  it("drops the items and runs that a rewind removed", () => {
    const next = applyUpdate(held, update(["lead"], run("lead", 1)));
    expect(next.runs.lead?.items).toEqual([reply(0, "a")]);
    expect(Object.keys(next.runs)).toEqual(["lead"]);
  });

  it("holds the lead's items only from where the update starts, and a subagent's whole", () => {
    const tail = applyUpdate(held, { ...update(["lead", "child"], run("lead", 3, reply(2, "new"))), from: 1 });
    expect(tail.runs.lead?.items).toEqual([reply(1, "b"), reply(2, "new")]);
    expect(tail.runs.child).toBe(held.runs.child);
    const rewound = applyUpdate(tail, update(["lead"], run("lead", 1, reply(0, "a"))));
    expect(rewound.runs.lead?.items).toEqual([reply(0, "a")]);
  });

  it("gives the same result when an update arrives twice", () => {
    const change = update(["lead", "child"], run("lead", 3, reply(2, "new")));
    const once = applyUpdate(held, change);
    expect(applyUpdate(once, change)).toEqual(once);
  });

  it("clears what waited for the user when the update has none", () => {
    const waiting = { ...held, queued: [{ id: "m", text: "later" }], undo: { files: ["a.go"] } };
    const { queued, undo } = applyUpdate(waiting, update(["lead"]));
    expect([queued, undo]).toEqual([undefined, undefined]);
  });
});
