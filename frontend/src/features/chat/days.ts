function startOfDay(date: Date): number {
  return new Date(date).setHours(0, 0, 0, 0);
}

/** Names the local day of a time: Today, Yesterday, a weekday within the week, and otherwise the date. */
export function dayLabel(time: Date, now: Date, locale?: string): string {
  const daysAgo = Math.round((startOfDay(now) - startOfDay(time)) / 86_400_000);
  if (daysAgo <= 0) return "Today";
  if (daysAgo === 1) return "Yesterday";
  if (daysAgo < 7) return time.toLocaleDateString(locale, { weekday: "long" });
  const year = time.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return time.toLocaleDateString(locale, { day: "numeric", month: "long", year });
}
