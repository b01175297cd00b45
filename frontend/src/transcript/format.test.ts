import { expect, it } from "vitest";
import { formatClock, formatDuration, formatRuntime, formatTokens } from "./format";

it("names token counts as context windows are named", () => {
  expect([0, 999, 3686, 8192, 16_384, 131_072].map(formatTokens)).toEqual(["0", "999", "3.6k", "8k", "16k", "128k"]);
});

it("never shows a negative clock, though the engine's may be ahead", () => {
  expect([-500, 9_400, 61_000].map(formatClock)).toEqual(["0:00", "0:09", "1:01"]);
});

it("rounds a duration before it splits off the minutes", () => {
  expect([80, 14_200, 119_800].map(formatDuration)).toEqual(["1 s", "14 s", "2 min 0 s"]);
});

it("labels a remote model", () => {
  expect(formatRuntime({ host: "Ollama", model: "big:cloud", window: 0, remote: true })).toBe(
    "Ollama · big:cloud · remote",
  );
});
