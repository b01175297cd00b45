import { describe, expect, it } from "vitest";
import { InputMethodGuard, isShortcut } from "./keys";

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

describe("a shortcut", () => {
  const plain = {
    ctrlKey: true,
    metaKey: true,
    altKey: false,
    shiftKey: false,
    repeat: false,
    defaultPrevented: false,
  };

  it.each([
    ["Mod+K", { key: "K", code: "KeyK" }, true, "with Caps Lock"],
    ["Mod+K", { key: "л", code: "KeyK" }, true, "in Russian"],
    ["Mod+K", { key: "t", code: "KeyK" }, false, "at the place of K in Dvorak"],
    ["Mod+1", { key: "&", code: "Digit1" }, true, "in French"],
    ["Mod+/", { key: "/", code: "Digit7", shiftKey: true }, true, "in German"],
    ["Mod+O", { key: "O", code: "KeyO", shiftKey: true }, false, "with Shift"],
    ["Mod+7", { key: "{", code: "Digit7", altKey: true }, false, "with AltGr"],
    ["Mod+K", { key: "k", code: "KeyK", defaultPrevented: true }, false, "after a field used it"],
  ])("%s, pressed as %o, counts: %s (%s)", (shortcut, chord, counts, _where) => {
    expect(isShortcut({ ...plain, ...chord }, shortcut)).toBe(counts);
  });
});
