import { expect, it } from "vitest";
import { dayLabel } from "./days";

const now = new Date(2026, 2, 10, 0, 5);

it.each([
  [new Date(2026, 2, 10, 0, 1), "Today"],
  [new Date(2026, 2, 9, 23, 59), "Yesterday"],
  [new Date(2026, 2, 4, 12), "Wednesday"],
  [new Date(2026, 2, 3, 12), "3 March"],
  [new Date(2025, 11, 31, 12), "31 December 2025"],
])("names %s by the calendar: %s", (time, label) => expect(dayLabel(time, now, "en-GB")).toBe(label));
