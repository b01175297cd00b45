import { type Agent, api, call, type OverrideChange } from "@/api";
import { Field, Switch, useAction } from "@/ui";
import { Disclosure } from "./controls";
import { useForm } from "./form";
import { helpers } from "./ModelFields";
import { ModelPicker } from "./ModelPicker";

/** What the user's settings change about an agent, whoever owns its file. Each change is saved at once. */
export function Overrides({ agent: { name, enabled, override } }: { agent: Agent }) {
  const { workspace } = useForm();
  const [change] = useAction((values: Omit<OverrideChange, "name">) =>
    call(api.PATCH("/api/agents/override", { body: { workspace, name, ...values } })),
  );
  const inForce = (["model", "prewalk", "advisor"] as const).filter((key) => override[key]);
  return (
    <Disclosure label={inForce.length > 0 ? `Your overrides: ${inForce.join(", ")}` : "Your overrides"}>
      <p className="text-xs text-muted">
        These go to your settings at once, apply to {name} in every project, and win over its file.
      </p>
      <Field inline label="Enabled">
        <Switch checked={enabled} onCheckedChange={(enabled) => change({ enabled })} />
      </Field>
      <Field label="Model override">
        <ModelPicker
          value={override.model}
          blank="As the file says"
          extra={[{ value: "inherit", label: "The chat's model" }]}
          onChange={(model = "") => change({ model })}
        />
      </Field>
      <div className="grid grid-cols-2 gap-3">
        {(["prewalk", "advisor"] as const).map((key) => (
          <Field key={key} label={`${helpers[key].label} override`}>
            <ModelPicker
              value={override[key]}
              blank="As the file says"
              extra={[
                { value: "off", label: "Off" },
                { value: "on", label: `On, with ${helpers[key].role}` },
              ]}
              onChange={(value = "") => change({ [key]: value })}
            />
          </Field>
        ))}
      </div>
    </Disclosure>
  );
}
