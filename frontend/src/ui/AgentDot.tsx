/** An agent's colour: blue, green, teal, purple, pink, orange, yellow or red. The lead has none. */
export function AgentDot({ color }: { color?: string }) {
  return (
    <span
      aria-hidden
      className="inline-block size-2 shrink-0 rounded-full"
      style={{ background: `var(--color-${color ?? "accent"}, var(--color-muted))` }}
    />
  );
}
