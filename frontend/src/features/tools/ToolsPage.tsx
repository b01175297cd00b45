import { Plug, Plus } from "lucide-react";
import { useState } from "react";
import { api, call, type ListedServer, type ReadyServer, useListing } from "@/api";
import { useReloadOnFocus } from "@/features/settings/files";
import { useWorkspace } from "@/shell/navigation";
import { Button, Callout, EmptyState, ErrorState, LoadingState, Page, useAction } from "@/ui";
import { Row, Rows, Section } from "@/ui/Section";
import { ServerDialog } from "./ServerDialog";
import { ServerRow } from "./ServerRow";

export function ToolsPage() {
  const workspace = useWorkspace();
  const { data, error, reload } = useListing(
    () => call(api.GET("/api/servers", { params: { query: { workspace } } })),
    { topics: ["servers", "grants", "agents"], key: workspace },
  );
  useReloadOnFocus(reload);
  const [editing, edit] = useState<ListedServer | "new">();

  const groups = [
    {
      title: "Shared servers",
      aside: "For general-purpose, and any agent that does not list its tools",
      servers: data?.servers.filter((server) => server.source !== "agent") ?? [],
    },
    {
      title: "Agents' own servers",
      aside: "No other agent sees these",
      servers: data?.servers.filter((server) => server.source === "agent") ?? [],
    },
  ].filter((group) => group.servers.length > 0);

  return (
    <Page
      title="Tools"
      actions={
        <Button icon={Plus} onClick={() => edit("new")}>
          Add a server
        </Button>
      }
    >
      {!data && error && <ErrorState title="The servers did not load" message={error} onRetry={reload} />}
      {!data && !error && <LoadingState label="Reading the servers…" />}
      {data?.flaws.map(({ path, line, reason }) => (
        <Callout key={path + line + reason}>
          <b className="font-medium">{line ? `${path}, line ${line}` : path}</b>
          {`\n${reason}`}
        </Callout>
      ))}
      {data?.servers.length === 0 && (
        <EmptyState icon={Plug} title="No MCP servers yet">
          A server gives your agents more tools, such as git or a browser. Pick a ready one, or add your own.
        </EmptyState>
      )}
      {groups.map(({ title, aside, servers }) => (
        <Section key={title} title={title} aside={aside}>
          <Rows>
            {servers.map((server) => (
              <ServerRow key={server.id} server={server} workspace={workspace} onEdit={() => edit(server)} />
            ))}
          </Rows>
        </Section>
      ))}
      {data && data.ready.length > 0 && (
        <Section title="Ready to add">
          <Rows>
            {data.ready.map((ready) => (
              <ReadyRow key={ready.name} ready={ready} workspace={workspace} />
            ))}
          </Rows>
        </Section>
      )}
      {editing && (
        <ServerDialog
          server={editing === "new" ? undefined : editing}
          workspace={workspace}
          onClose={() => edit(undefined)}
        />
      )}
    </Page>
  );
}

function ReadyRow({ ready, workspace }: { ready: ReadyServer; workspace: string }) {
  const { name, title, description, entry } = ready;
  const [add, adding] = useAction(() =>
    call(
      api.POST("/api/servers", { params: { query: { workspace } }, body: { text: JSON.stringify({ [name]: entry }) } }),
    ),
  );
  return (
    <Row
      name={title}
      actions={
        <Button size="sm" busy={adding} aria-label={`Add ${title}`} onClick={add}>
          Add
        </Button>
      }
    >
      {description}{" "}
      <code className="block">{entry.url ?? [entry.command, ...(entry.args ?? [])].slice(0, 3).join(" ")}</code>
    </Row>
  );
}
