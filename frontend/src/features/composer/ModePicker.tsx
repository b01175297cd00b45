import { ChevronDown, Eye, Shield, Zap } from "lucide-react";
import type { Chat } from "@/api";
import { Button, Menu, MenuItem } from "@/ui";
import { returnToComposer } from "./focus";

export const modes = [
  { mode: "read-only", icon: Eye, label: "Read only", hint: "Reads and searches. Changes nothing." },
  { mode: "ask", icon: Shield, label: "Ask first", hint: "Asks before it changes a file." },
  { mode: "auto", icon: Zap, label: "Auto", hint: "Edits and runs commands here unasked. Asks for the rest." },
] as const;

export function ModePicker({ value, onChange }: { value?: Chat["mode"]; onChange: (mode: Chat["mode"]) => void }) {
  const current = modes.find(({ mode }) => mode === value);
  if (!current) return null;
  return (
    <Menu
      side="top"
      onCloseAutoFocus={returnToComposer}
      trigger={
        <Button size="sm" icon={current.icon} aria-label={`Mode: ${current.label}`}>
          {current.label}
          <ChevronDown className="text-muted" />
        </Button>
      }
    >
      {modes.map(({ mode, icon, label, hint }) => (
        <MenuItem key={mode} icon={icon} hint={hint} checked={mode === value} onSelect={() => onChange(mode)}>
          {label}
        </MenuItem>
      ))}
    </Menu>
  );
}
