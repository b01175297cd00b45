import { type ComponentProps, type ReactNode, useState } from "react";
import { api, call, useListing } from "@/api";
import { useHostModels } from "@/features/hosts";
import { Input, type Option } from "@/ui";
import { Choice } from "./controls";
import { useForm, useKey } from "./form";

const another = "  ";

type ModelPickerProps = Pick<ComponentProps<"button">, "id" | "aria-label" | "aria-describedby" | "aria-invalid"> & {
  value: string | undefined;
  blank: ReactNode;
  /** Choices that are not models, such as Off. */
  extra?: Option<string>[];
  onChange: (value: string | undefined) => void;
};

/** Picks a role or a model of the agent's host, or takes any other name as it is typed. */
export function ModelPicker({ value, blank, extra = [], onChange, ...props }: ModelPickerProps) {
  const { workspace } = useForm();
  const [provider] = useKey("provider");
  const models = useHostModels(provider || "ollama").data ?? [];
  const roles =
    useListing(() => call(api.GET("/api/roles", { params: { query: { workspace } } })), {
      topics: ["settings", "agents"],
    }).data ?? [];
  const [typing, setTyping] = useState(false);

  if (typing) {
    return (
      <Input
        {...props}
        ref={focusSoon}
        placeholder="A model or @role, then Enter"
        onKeyDown={({ key, currentTarget }) => {
          if (key === "Escape") currentTarget.value = "";
          if (key === "Enter" || key === "Escape") currentTarget.blur();
        }}
        onBlur={({ target }) => {
          if (target.value.trim()) onChange(target.value.trim());
          setTyping(false);
        }}
      />
    );
  }
  const options = [
    ...extra,
    ...roles.map(({ name, model }) => ({
      value: `@${name}`,
      label: (
        <>
          @{name} <span className="text-muted">→ {model || "not set"}</span>
        </>
      ),
    })),
    ...models.map(({ name, remote }) => ({ value: name, label: name, hint: remote && "Remote" })),
    { value: another, label: "Another name…" },
  ];
  return (
    <Choice
      {...props}
      value={value}
      options={options}
      blank={blank}
      onChange={(next) => (next === another ? setTyping(true) : onChange(next))}
    />
  );
}

/** Waits for the list that is closing to let go of the focus. */
function focusSoon(input: HTMLInputElement | null) {
  setTimeout(() => input?.focus());
}
