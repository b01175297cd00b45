import { Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, call, type InstalledModel, type ModelRole, useListing } from "@/api";
import { useWorkspace } from "@/shell/navigation";
import { joinFacts } from "@/transcript/format";
import { Button, Callout, IconButton, LineForm, Select, useAction } from "@/ui";
import { Row, Rows, Section } from "@/ui/Section";

/** Which model each role such as `@review` stands for. */
export function Roles({ models }: { models: InstalledModel[] }) {
  const workspace = useWorkspace();
  const { data, error } = useListing(() => call(api.GET("/api/roles", { params: { query: { workspace } } })), {
    key: workspace,
    topics: ["agents", "settings"],
  });

  async function save(name: string, model: string) {
    await call(api.PUT("/api/roles", { body: { name, model } }));
  }

  async function add(name: string) {
    const existing = data?.find((role) => role.name === name.replace(/^@/, "").toLowerCase());
    await save(name, existing?.model || "inherit");
  }

  return (
    <Section title="Roles" aside="An agent asks for a role, such as @review, and you choose its model">
      {error && <Callout>The roles cannot be listed. {error}</Callout>}
      {data && data.length > 0 && (
        <Rows>
          {data.map((role) => (
            <RoleRow key={role.name} role={role} models={models} save={(model) => save(role.name, model)} />
          ))}
        </Rows>
      )}
      <div className="flex">
        <LineForm aria-label="Role to add" placeholder="A new role, such as review" onSubmit={add}>
          <Button type="submit">Add role</Button>
        </LineForm>
      </div>
    </Section>
  );
}

type RoleRowProps = { role: ModelRole; models: InstalledModel[]; save: (model: string) => Promise<void> };

function RoleRow({ role, models, save }: RoleRowProps) {
  const [typing, setTyping] = useState(false);
  const [choose] = useAction(save);
  const name = `@${role.name}`;
  const options = [
    { value: "inherit", label: "The lead's model" },
    ...models
      .filter(({ chat }) => chat)
      .map(({ name, remote }) => ({ value: name, label: name, hint: remote && "Leaves this machine" })),
  ];
  if (role.model && !options.some(({ value }) => value === role.model)) {
    options.push({ value: role.model, label: role.model });
  }

  return (
    <Row
      name={name}
      below={
        typing ? (
          <LineForm
            autoFocus
            className="text-ink"
            aria-label={`Models for ${name}, in the order to try them`}
            placeholder="qwen3.5:27b, qwen3.5:9b"
            initial={role.model}
            onSubmit={(model) => save(model).then(() => setTyping(false))}
            onCancel={() => setTyping(false)}
          >
            <Button type="submit" variant="primary">
              Save
            </Button>
            <Button onClick={() => setTyping(false)}>Cancel</Button>
          </LineForm>
        ) : (
          role.note
        )
      }
      actions={
        <>
          <div className="w-56">
            <Select
              aria-label={`Model for ${name}`}
              placeholder="Not set"
              value={role.model}
              options={options}
              onChange={choose}
            />
          </div>
          <IconButton icon={Pencil} label={`Type a model or fallbacks for ${name}`} onClick={() => setTyping(true)} />
          <IconButton icon={Trash2} label={`Remove ${name}`} disabled={!role.own} onClick={() => choose("")} />
        </>
      }
    >
      {joinFacts(usage(role.used_by), role.path && !role.own && "from omp's settings")}
    </Row>
  );
}

function usage(agents: string[]): string {
  const shown = 4;
  if (agents.length === 0) return "No agent uses it yet";
  const more = agents.length > shown ? ` and ${agents.length - shown} more` : "";
  return `Used by ${agents.slice(0, shown).join(", ")}${more}`;
}
