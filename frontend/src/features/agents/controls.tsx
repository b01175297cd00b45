import clsx from "clsx";
import { Check, ChevronRight, Plus, X } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { Button, Input, Menu, MenuItem, type Option, Select, Textarea } from "@/ui";
import type { Place } from "./edits";

type PartProps = { title: string; aside?: ReactNode; hint?: ReactNode; error?: string; children: ReactNode };

/** A titled group of controls. */
export function Part({ title, aside, hint, error, children }: PartProps) {
  return (
    <section aria-label={title} className="flex min-w-0 flex-col gap-1">
      <div className="flex items-center justify-between gap-4">
        <h3 className="shrink-0 font-medium">{title}</h3>
        {aside}
      </div>
      {children}
      {(error || hint) && (
        <p className={clsx("text-xs wrap-anywhere", error ? "text-bad" : "text-muted")}>{error || hint}</p>
      )}
    </section>
  );
}

/** More of the form. It opens by itself when it holds a flaw. */
export function Disclosure({ label, flawed, children }: { label: string; flawed?: boolean; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  if (flawed && !open) setOpen(true);
  return (
    <div className="flex flex-col gap-3.5">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex items-center gap-2 self-start rounded-sm text-left text-muted hover:text-ink"
      >
        <ChevronRight className={open ? "rotate-90" : undefined} />
        {label}
      </button>
      {open && <div className="mb-2 ml-1.5 flex flex-col gap-3.5 border-l pl-4">{children}</div>}
    </div>
  );
}

/** One of an editor's views, of which the one in sight is pressed. */
export function ViewButton({ className, ...props }: ComponentProps<"button">) {
  const pressed = "aria-pressed:border-transparent aria-pressed:bg-fill aria-pressed:text-ink";
  return <Button size="sm" {...props} className={clsx("text-muted", pressed, className)} />;
}

export function Chip({ on, className, children, ...props }: ComponentProps<"button"> & { on?: boolean }) {
  return (
    <button
      type="button"
      {...props}
      className={clsx(
        "flex h-6 max-w-full items-center gap-1 rounded-md border px-2 text-xs whitespace-nowrap",
        on ? "border-transparent bg-fill" : "text-muted enabled:hover:text-ink disabled:opacity-60",
        className,
      )}
    >
      {on && <Check />}
      {children}
    </button>
  );
}

export function RemovableChip({ label, onRemove }: { label: string; onRemove: () => void }) {
  return (
    <Chip on aria-label={`Remove ${label}`} onClick={onRemove}>
      <span className="truncate">{label}</span>
      <X className="text-muted" />
    </Chip>
  );
}

type NamesProps = {
  names: string[];
  choices: Option<string>[];
  add: string;
  /** Shown in the menu when there is nothing to add. */
  none: string;
  onChange: (names: string[]) => void;
};

/** A list of names, each picked from a menu. */
export function Names({ names, choices, add, none, onChange }: NamesProps) {
  const left = choices.filter(({ value }) => !names.includes(value));
  return (
    <div className="flex flex-wrap gap-1.5">
      {names.map((name) => (
        <RemovableChip
          key={name}
          label={String(choices.find(({ value }) => value === name)?.label ?? name)}
          onRemove={() => onChange(names.filter((other) => other !== name))}
        />
      ))}
      <Menu
        trigger={
          <Chip>
            <Plus />
            {add}
          </Chip>
        }
      >
        {left.map(({ value, label, hint }) => (
          <MenuItem
            key={value}
            hint={hint && <span className="line-clamp-1">{hint}</span>}
            onSelect={() => onChange([...names, value])}
          >
            {label}
          </MenuItem>
        ))}
        {left.length === 0 && <MenuItem disabled>{none}</MenuItem>}
      </Menu>
    </div>
  );
}

const absent = " ";

type ChoiceProps<Value extends string> = Omit<ComponentProps<"button">, "value" | "onChange"> & {
  value: Value | undefined;
  options: readonly Option<Value>[];
  /** The label for leaving the key out. */
  blank: ReactNode;
  onChange: (value: Value | undefined) => void;
};

/** A select for a key that may be absent. It also offers whatever value the file has. */
export function Choice<Value extends string>({ value, options, blank, onChange, ...props }: ChoiceProps<Value>) {
  const written = value && !options.some((option) => option.value === value) ? [{ value, label: value }] : [];
  return (
    <Select<Value | typeof absent>
      {...props}
      value={value || absent}
      options={[{ value: absent, label: blank }, ...written, ...options]}
      onChange={(next) => onChange(next === absent ? undefined : next)}
    />
  );
}

/** Holds what is being typed while it is on its way to a value, such as "0." or a line with no text yet. */
function useTyped(shown: string, onText: (text: string) => void) {
  const [typed, setTyped] = useState<string>();
  return {
    value: typed ?? shown,
    onChange: ({ target }: { target: { value: string } }) => {
      setTyped(target.value);
      onText(target.value);
    },
    onBlur: () => setTyped(undefined),
  };
}

type LinesProps = Omit<ComponentProps<"textarea">, "value" | "onChange">;

/** A list of texts, one to a line. */
export function Lines({
  lines = [],
  onChange,
  ...props
}: LinesProps & { lines?: string[]; onChange: (lines: string[]) => void }) {
  const typed = useTyped(lines.join("\n"), (text) => onChange(text.split("\n").filter((line) => line.trim())));
  return (
    <Textarea
      rows={Math.max(2, lines.length)}
      spellCheck={false}
      className="font-mono text-xs/5"
      {...props}
      {...typed}
    />
  );
}

type Table = Record<string, string>;

/** A table of texts, as NAME=value lines. */
export function Pairs({
  pairs = {},
  onChange,
  ...props
}: LinesProps & { pairs?: Table; onChange: (pairs: Table) => void }) {
  const read = (line: string) => [line.split("=")[0]?.trim(), line.split("=").slice(1).join("=").trim()];
  return (
    <Lines
      placeholder="NAME=value"
      {...props}
      lines={Object.entries(pairs).map(([name, value]) => `${name}=${value}`)}
      onChange={(lines) => onChange(Object.fromEntries(lines.map(read)))}
    />
  );
}

type NumberInputProps = Omit<ComponentProps<"input">, "value" | "onChange"> & {
  number: number | undefined;
  decimal?: boolean;
  onChange: (number: number | undefined) => void;
};

/** Takes only what can become a number. Its range is the engine's to check. */
export function NumberInput({ number, decimal, onChange, ...props }: NumberInputProps) {
  const typed = useTyped(String(number ?? ""), (text) =>
    onChange(/\d/.test(text) ? Number(text.replace(",", ".")) : undefined),
  );
  const pattern = decimal ? /^\d{0,9}([.,]\d*)?$/ : /^\d{0,9}$/;
  return (
    <Input
      inputMode={decimal ? "decimal" : "numeric"}
      {...props}
      {...typed}
      onChange={(event) => pattern.test(event.target.value) && typed.onChange(event)}
    />
  );
}

const places = [
  { value: "project", label: "This project" },
  { value: "home", label: "All my projects" },
] as const;

export function PlaceSelect({
  workspace,
  ...props
}: {
  workspace: string;
  value: Place;
  onChange: (place: Place) => void;
}) {
  return <Select options={places} disabled={!workspace} {...props} />;
}
