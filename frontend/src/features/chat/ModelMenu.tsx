import { Box } from "lucide-react";
import type { ComponentProps } from "react";
import type { InstalledModel } from "@/api";
import { openPage, useNavigation } from "@/shell/navigation";
import { joinFacts } from "@/transcript/format";
import { Badge, Menu, MenuItem, MenuSeparator } from "@/ui";
import { returnToComposer } from "../composer/focus";
import { useOtherModels } from "../hosts";
import { useModels } from "../models";
import { useChat } from "./useChat";

export type ChatModel = Pick<InstalledModel, "name" | "remote" | "vision" | "loaded">;

/** The models that can hold a chat, on every host, the default one, and the open chat's. */
export function useChatModels(): { models: ChatModel[]; defaultModel: string; inUse: string } {
  const { data } = useModels();
  const { hosts, models: others } = useOtherModels();
  const hostOf = (model: string) => hosts.find(({ name }) => model.toLowerCase().startsWith(`${name.toLowerCase()}/`));
  // A local model whose name begins like a host's would otherwise be sent to that host.
  const local = (name: string) => (hostOf(name) ? `ollama/${name}` : name);
  const installed = (data?.models ?? []).filter(({ chat }) => chat).map((m) => ({ ...m, name: local(m.name) }));
  const models: ChatModel[] = [...installed, ...others];
  const defaultModel = data?.chosen ? data.default : local(data?.default ?? "");

  // The model in use keeps its Remote label although its host does not list it.
  const picked = useNavigation((place) => place.choices?.model);
  const inUse = useChat(({ chat }) => chat.model) || picked || defaultModel;
  const host = hostOf(inUse);
  if (host && !models.some(({ name }) => isSameModel(name, inUse))) {
    models.push({ name: inUse, remote: Boolean(host.remote), vision: true });
  }
  return { models, defaultModel, inUse };
}

/** Ollama ignores letter case in a name, and reads one without a tag as :latest. */
export function isSameModel(installed: string, name = ""): boolean {
  return [name, `${name}:latest`].some((spelling) => spelling.toLowerCase() === installed.toLowerCase());
}

type ModelMenuProps = Pick<ComponentProps<typeof Menu>, "trigger" | "open" | "onOpenChange"> & {
  models: ChatModel[];
  current?: string;
  onPick: (model: string) => void;
};

export function ModelMenu({ models, current, onPick, onOpenChange, ...menu }: ModelMenuProps) {
  const others = useOtherModels();
  const isElsewhere = (name: string) => others.hosts.some((host) => name.startsWith(`${host.name}/`));
  function toggle(open: boolean) {
    if (open) others.reload();
    onOpenChange?.(open);
  }
  return (
    <Menu side="top" onCloseAutoFocus={returnToComposer} onOpenChange={toggle} {...menu}>
      {models.map(({ name, remote, vision, loaded }) => (
        <MenuItem
          key={name}
          checked={isSameModel(name, current)}
          hint={joinFacts(
            remote && "Your messages leave this computer",
            vision && !isElsewhere(name) && "Sees images",
            loaded && "Loaded",
          )}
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
