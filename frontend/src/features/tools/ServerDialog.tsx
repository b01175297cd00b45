import { useId, useState } from "react";
import { api, call, type ListedServer, messageOf } from "@/api";
import { Button, Dialog, Field, Input, Select, Switch, Textarea, useAction } from "@/ui";
import { Refusal } from "@/ui/Refusal";
import { Disclosure } from "../agents/controls";
import { type Form, formOf, textOf } from "./form";

const transports = [
  { value: "stdio", label: "A program" },
  { value: "http", label: "An address (HTTP)" },
  { value: "sse", label: "An address (SSE)" },
] as const;

const example = `{
  "mcpServers": {
    "git": { "command": "uvx", "args": ["mcp-server-git"] }
  }
}`;

// biome-ignore lint/suspicious/noTemplateCurlyInString: this is the syntax that the user should type
const secretsHint = "${NAME} stands for a variable. A key or token that you type here goes to the keychain.";

type Props = { server?: ListedServer; workspace: string; onClose: () => void };

/** Adds servers, by form or from pasted JSON, or changes one. */
export function ServerDialog({ server, workspace, onClose }: Props) {
  const id = useId();
  const [form, setForm] = useState(formOf(server?.name, server?.entry));
  const [json, setJSON] = useState("");
  const [pasting, setPasting] = useState(false);
  const [inProject, setInProject] = useState(false);
  const [error, setError] = useState("");
  const isProgram = form.type === "stdio";
  const bind = (key: Exclude<keyof Form, "type">) => ({
    value: form[key],
    onChange: (event: { target: { value: string } }) => setForm({ ...form, [key]: event.target.value }),
  });

  const [save, saving] = useAction(async () => {
    try {
      const body = { text: pasting ? json : textOf(form, server?.entry), in_project: inProject };
      const query = { workspace };
      await call(
        server
          ? api.PUT("/api/servers/{server}", { params: { query, path: { server: server.id } }, body })
          : api.POST("/api/servers", { params: { query }, body }),
      );
      onClose();
    } catch (failure) {
      setError(messageOf(failure));
    }
  });

  return (
    <Dialog
      title={server ? `Edit ${server.name}` : "Add an MCP server"}
      onClose={onClose}
      footer={
        <>
          {!server && (
            <Button
              variant="ghost"
              className="mr-auto"
              onClick={() => {
                setPasting(!pasting);
                setError("");
              }}
            >
              {pasting ? "Use the form" : "Paste JSON"}
            </Button>
          )}
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" form={id} variant="primary" busy={saving}>
            {server ? "Save and start" : "Add and start"}
          </Button>
        </>
      }
    >
      <form
        id={id}
        className="flex flex-col gap-4"
        onSubmit={(event) => {
          event.preventDefault();
          save();
        }}
      >
        <Refusal reason={error} />
        {pasting ? (
          <Field label="JSON, as the server's instructions give it" hint={secretsHint}>
            <Textarea
              autoFocus
              rows={9}
              spellCheck={false}
              placeholder={example}
              className="font-mono text-xs"
              value={json}
              onChange={(event) => setJSON(event.target.value)}
            />
          </Field>
        ) : (
          <>
            <div className="grid grid-cols-2 gap-3">
              <Field label="Name">
                <Input placeholder="git" {...bind("name")} />
              </Field>
              <Field label="Kind">
                <Select value={form.type} options={transports} onChange={(type) => setForm({ ...form, type })} />
              </Field>
            </div>
            <Field
              label={isProgram ? "Command" : "Address"}
              hint={
                isProgram ? "It runs with all your rights, outside the sandbox." : "What agents send it goes there."
              }
            >
              <Input
                placeholder={isProgram ? "uvx mcp-server-git" : "https://example.com/mcp"}
                className="font-mono text-xs"
                {...bind("target")}
              />
            </Field>
            <Field label={isProgram ? "Environment" : "Headers"} hint={secretsHint}>
              <Textarea
                rows={3}
                spellCheck={false}
                placeholder={isProgram ? "NAME=value" : "Authorization: Bearer …"}
                className="font-mono text-xs"
                {...bind("pairs")}
              />
            </Field>
            <Disclosure label={isProgram ? "Folder, time limit, tools" : "Time limit, tools"}>
              <div className="grid grid-cols-2 gap-3">
                {isProgram && (
                  <Field label="Folder">
                    <Input placeholder="The project's" {...bind("cwd")} />
                  </Field>
                )}
                <Field label="Seconds for a call">
                  <Input inputMode="numeric" placeholder="Default" {...bind("timeout")} />
                </Field>
              </div>
              <Field label="Only these tools" hint="Names, with commas between them.">
                <Input placeholder={server?.entry.tools?.length === 0 ? "None" : "All"} {...bind("tools")} />
              </Field>
              <Field label="Never these tools">
                <Input placeholder="None" {...bind("disabledTools")} />
              </Field>
            </Disclosure>
          </>
        )}
        {!server && workspace && (
          <Field inline label="Only for this project" hint="It is saved in the project's .drover/mcp.json.">
            <Switch checked={inProject} onCheckedChange={setInProject} />
          </Field>
        )}
      </form>
    </Dialog>
  );
}
