import type { Mark } from "@/api";
import { revealHidden } from "@/transcript/revealHidden";

type Props = { tools: Mark[]; reading: string[]; onChange: (reading: string[]) => void };

/** A server's tools, with a tick for each that only reads. */
export function MarkList({ tools, reading, onChange }: Props) {
  return (
    <fieldset className="min-w-0 px-3.5 py-2">
      <legend className="float-left mb-1 w-full text-muted">
        Tick the tools that only read. They will run without asking, also in read-only chats.
      </legend>
      {tools.map(({ name, description }) => (
        <label key={name} title={description} className="clear-left flex h-6 items-center gap-2 text-xs">
          <input
            type="checkbox"
            className="accent-accent"
            checked={reading.includes(name)}
            onChange={({ target }) => onChange(target.checked ? [...reading, name] : reading.filter((n) => n !== name))}
          />
          <code className="shrink-0">{revealHidden(name)}</code>
          <span className="truncate text-muted">{description}</span>
        </label>
      ))}
    </fieldset>
  );
}
