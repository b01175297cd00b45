import { Plus } from "lucide-react";
import { api, call, useListing } from "@/api";
import { Menu, MenuItem, MenuSeparator } from "@/ui";
import { Chip, RemovableChip } from "./controls";
import { allServers, type GlobalServer, grantedOf, grantsWhole, usesServer, withServer } from "./grants";

/** The global servers that are in use, once they are known, and the ready entries that an agent can name. */
export function useServers(workspace: string) {
  const { data } = useListing(() => call(api.GET("/api/servers", { params: { query: { workspace } } })), {
    topics: ["servers"],
  });
  const servers = data?.servers.filter(
    ({ source, enabled, state }) => source !== "agent" && enabled && state !== "hidden",
  );
  return { servers, ready: data?.ready ?? [] };
}

type ServerProps = { listed: string[]; servers: GlobalServer[]; onChange: (listed: string[]) => void };

export function ServerChips({ listed, servers, onChange }: ServerProps) {
  const used = servers.filter(({ name }) => usesServer(listed, name));
  const patterns = listed.filter(
    (name) =>
      name.startsWith("mcp__") && (name === allServers || !used.some((server) => usesServer([name], server.name))),
  );
  return (
    <>
      {patterns.map((pattern) => (
        <RemovableChip
          key={pattern}
          label={pattern === allServers ? "Every server" : pattern}
          onRemove={() => onChange(listed.filter((other) => other !== pattern))}
        />
      ))}
      {used.map((server) => (
        <ServerChip key={server.name} server={server} listed={listed} servers={servers} onChange={onChange} />
      ))}
      {!listed.includes(allServers) && (
        <Menu
          trigger={
            <Chip>
              <Plus />
              Add server
            </Chip>
          }
        >
          {servers
            .filter((server) => !used.includes(server))
            .map(({ name }) => (
              <MenuItem key={name} onSelect={() => onChange(withServer(listed, servers, name, "all"))}>
                {name}
              </MenuItem>
            ))}
          <MenuItem
            hint="Also those that you add later on the Tools page"
            onSelect={() => onChange([...listed, allServers])}
          >
            Every server
          </MenuItem>
        </Menu>
      )}
    </>
  );
}

function ServerChip({ server, listed, servers, onChange }: ServerProps & { server: GlobalServer }) {
  const offered = server.tools.filter(({ enabled }) => enabled);
  const granted = grantedOf(listed, server).map(({ full_name }) => full_name);
  const grant = (tools: string[] | "all") => onChange(withServer(listed, servers, server.name, tools));
  return (
    <Menu
      trigger={
        <Chip on>
          {server.name}
          <span className="text-muted">{offered.length > 0 && `${granted.length} of ${offered.length}`}</span>
        </Chip>
      }
    >
      <MenuItem checked={grantsWhole(listed, server.name)} onSelect={() => grant("all")}>
        All of its tools
      </MenuItem>
      <MenuItem
        disabled={!offered.some(({ reading }) => reading)}
        onSelect={() => grant(offered.filter(({ reading }) => reading).map(({ full_name }) => full_name))}
      >
        Only those that read
      </MenuItem>
      <MenuItem danger onSelect={() => grant([])}>
        Remove the server
      </MenuItem>
      <MenuSeparator />
      {offered.length === 0 && <MenuItem disabled>Its tools are listed once it has run.</MenuItem>}
      {offered.map(({ name, full_name, tokens, reading }) => (
        <MenuItem
          key={name}
          role="menuitemcheckbox"
          checked={granted.includes(full_name)}
          onSelect={(event) => {
            event.preventDefault(); // several are usually picked at once
            grant(
              granted.includes(full_name) ? granted.filter((other) => other !== full_name) : [...granted, full_name],
            );
          }}
        >
          {name}{" "}
          <span className="text-xs text-muted">
            {tokens} tokens{reading && " · reads"}
          </span>
        </MenuItem>
      ))}
    </Menu>
  );
}
