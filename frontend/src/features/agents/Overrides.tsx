import { type Agent, api, call, type OverrideChange } from "@/api";
import { Field, Switch, useAction } from "@/ui";
import { TextSetting } from "../settings/TextSetting";
import { Disclosure, Names } from "./controls";
import { useForm } from "./form";
import { helpers } from "./ModelFields";
import { ModelPicker } from "./ModelPicker";

/** What the user's settings change about an agent, whoever owns its file. Each change is saved at once. */
export function Overrides({ agent: { name, enabled, override, tools, mcp_tools } }: { agent: Agent }) {
  const { workspace, listing } = useForm();
  const save = (values: Omit<OverrideChange, "name">) =>
    call(api.PATCH("/api/agents/override", { body: { workspace, name, ...values } }));
  const [change] = useAction(save);
  async function saveTurns(text: string) {
    if (!/^\d{0,9}$/.test(text)) throw new Error("Enter a whole number, such as 30.");
    await save({ max_turns: Number(text) });
  }
  const inForce = (["model", "prewalk", "advisor", "max_turns", "tools"] as const).filter((key) => override[key]);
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
      <TextSetting
        layout="number"
        label="Turn limit override"
        placeholder="None"
        value={String(override.max_turns ?? "")}
        onSave={saveTurns}
      />
      <Field inline label="Tools override" hint="Your list takes the place of its own, and it cannot delegate.">
        <Switch
          checked={override.tools !== undefined}
          onCheckedChange={(on) => change(on ? { tools: [...tools, ...mcp_tools] } : { own_tools: true })}
        />
      </Field>
      {override.tools && (
        <Names
          names={override.tools}
          choices={listing.tools.map(({ name, description }) => ({ value: name, label: name, hint: description }))}
          add="Allow a tool"
          none="There is no other tool"
          onChange={(tools) => change({ tools })}
        />
      )}
    </Disclosure>
  );
}
