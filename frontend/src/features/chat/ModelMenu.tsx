import { Box } from "lucide-react";
import type { ComponentProps } from "react";
import type { InstalledModel } from "@/api";
import { openPage } from "@/shell/navigation";
import { joinFacts } from "@/transcript/format";
import { Badge, Menu, MenuItem, MenuSeparator } from "@/ui";
import { returnToComposer } from "../composer/focus";
import { useModels } from "../models";

/** The installed models that can hold a chat, and the one that a new chat would use. */
export function useChatModels() {
  const { data } = useModels();
  return { models: data?.models.filter((model) => model.chat) ?? [], defaultModel: data?.default ?? "" };
}

/** Ollama ignores letter case in a name, and reads one without a tag as :latest. */
export function isSameModel(installed: string, name = ""): boolean {
  return [name, `${name}:latest`].some((spelling) => spelling.toLowerCase() === installed.toLowerCase());
}

type ModelMenuProps = Pick<ComponentProps<typeof Menu>, "trigger" | "open" | "onOpenChange"> & {
  models: InstalledModel[];
  current?: string;
  onPick: (model: string) => void;
};

export function ModelMenu({ models, current, onPick, ...menu }: ModelMenuProps) {
  return (
    <Menu side="top" onCloseAutoFocus={returnToComposer} {...menu}>
      {models.map(({ name, remote, vision, loaded }) => (
        <MenuItem
          key={name}
          checked={isSameModel(name, current)}
          hint={joinFacts(remote && "Your messages leave this computer", vision && "Sees images", loaded && "Loaded")}
          onSelect={() => onPick(name)}
        >
          {name} {remote && <Badge tone="accent">Remote</Badge>}
        </MenuItem>
      ))}
      {models.length > 0 && <MenuSeparator />}
      <MenuItem icon={Box} onSelect={() => openPage("models")}>
        Manage models…
      </MenuItem>
    </Menu>
  );
}
