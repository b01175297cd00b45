import { Play } from "lucide-react";
import { useState } from "react";
import { api, call, type Workflow } from "@/api";
import { Button, Field, Input, useAction } from "@/ui";
import { sendMessage } from "../chat/actions";
import { keyOf, useWorkbench } from "./workbench";

type RunFormProps = { workspace: string; workflow: Workflow; unsaved: boolean };

/** Starts the saved workflow in a new chat, with the message that a user could have typed there. */
export function RunForm({ workspace, workflow, unsaved }: RunFormProps) {
  const { name, description, inputs, flaws } = workflow;
  const [values, setValues] = useState<Record<string, string>>({});
  const [start, starting] = useAction(async () => {
    const given = inputs.filter((input) => values[input.name]?.trim());
    const text = [`/${name}`, ...given.map((input) => `${input.name}=${JSON.stringify(values[input.name])}`)].join(" ");
    const { id } = await call(api.POST("/api/chats", { body: { workspace } }));
    await sendMessage(id, { text });
    useWorkbench.setState(({ chats }) => ({ chats: { ...chats, [keyOf(workflow)]: id } }));
  });
  const obstacle = [
    unsaved && "Save it to run it.",
    flaws.length > 0 && "Fix its flaws to run it.",
    !workspace && "Open a project to run it.",
  ].find(Boolean);
  return (
    <form
      aria-label="Run"
      className="flex flex-col gap-3"
      onSubmit={(event) => {
        event.preventDefault();
        start();
      }}
    >
      {description && (
        <p dir="auto" className="wrap-anywhere text-muted">
          {description}
        </p>
      )}
      {inputs.map((input) => (
        <Field key={input.name} label={input.name} hint={input.description}>
          <Input
            required={input.required && !input.default}
            placeholder={input.default || (input.required ? undefined : "Optional")}
            value={values[input.name] ?? ""}
            onChange={({ target }) => setValues({ ...values, [input.name]: target.value })}
          />
        </Field>
      ))}
      <div className="flex items-center gap-3">
        <Button type="submit" variant="primary" icon={Play} disabled={Boolean(obstacle)} busy={starting}>
          Run
        </Button>
        <span className="text-xs text-muted">{obstacle}</span>
      </div>
    </form>
  );
}
