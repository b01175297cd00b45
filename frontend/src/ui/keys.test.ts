import { describe, expect, it } from "vitest";
import { InputMethodGuard } from "./keys";

const keyAt = (timeStamp: number, isComposing = false) => ({ timeStamp, isComposing });

describe("InputMethodGuard", () => {
  it("leaves ordinary keys alone", () => {
    expect(new InputMethodGuard().owns(keyAt(0))).toBe(false);
  });

  it("takes keys during a composition", () => {
    expect(new InputMethodGuard().owns(keyAt(100, true))).toBe(true);
  });

  it.each([-3, 0, 5])("takes exactly one key that is stamped %i ms after a composition's end", (delay) => {
    const guard = new InputMethodGuard();
    guard.compositionEnded(100);
    expect([guard.owns(keyAt(100 + delay)), guard.owns(keyAt(110))]).toEqual([true, false]);
  });

  it("leaves a later key alone, as when the composition was confirmed with the mouse", () => {
    const guard = new InputMethodGuard();
    guard.compositionEnded(100);
    expect(guard.owns(keyAt(400))).toBe(false);
  });
});
