import { describe, expect, it } from "vitest";
import { inParts } from "./pacing";
import type { Changes, Run } from "./schema.gen";

const writing = (id: string) => ({ id, live: { text: "so far" } }) as Run;
const changesOf = (...runs: Run[]) => ({ cursor: "c", topics: ["chats"], update: { runs } }) as Changes;
const idsOf = (parts: Changes[]) => parts.map((part) => part.update?.runs?.map((run) => run.id).join(""));

describe("inParts", () => {
  it("gives each writing run one turn, and puts the other runs and the topics first", () => {
    const parts = inParts(changesOf(..."abcdef".split("").map(writing), { ...writing("x"), items: [{ index: 0 }] }));
    expect(idsOf(parts)).toEqual(["aex", "bf", "c", "d"]);
    expect(parts.map((part) => part.topics)).toEqual([["chats"], undefined, undefined, undefined]);
  });

  it("holds back neither a single writer nor the runs of a snapshot", () => {
    expect(idsOf(inParts(changesOf(writing("a"))))).toEqual(["a"]);
    expect(idsOf(inParts({ ...changesOf(writing("a"), writing("b")), reset: true }))).toEqual(["ab", undefined]);
  });
});
