import { X } from "lucide-react";
import { useHosts } from "@/features/hosts";
import { efforts, windowOptions } from "@/features/settings/choices";
import { formatTokens } from "@/transcript/format";
import { Field, IconButton } from "@/ui";
import { Choice, NumberInput, Part } from "./controls";
import { useForm, useKey } from "./form";
import { ModelPicker } from "./ModelPicker";

const windowLabel = (tokens: number) => (tokens < 0 ? "Largest" : formatTokens(tokens));

export function ModelRow() {
  const { agent } = useForm().review;
  const [[model, ...fallbacks] = [], setModels, modelError] = useKey("model");
  const [effort, setEffort, effortError] = useKey("thinking_level");
  const [window = 0, setWindow, windowError] = useKey("context_window");
  const windows = windowOptions(window)
    .filter(({ value }) => value !== "0")
    .map(({ value }) => ({ value, label: windowLabel(Number(value)) }));
  const overridden = agent?.override.model && `Your override, ${agent.override.model}, is used instead.`;
  return (
    <div className="grid grid-cols-[minmax(0,1fr)_--spacing(27.5)_--spacing(27.5)] items-start gap-3">
      <Field
        label="Model"
        error={modelError}
        hint={overridden || (fallbacks.length > 0 && `Failing that, ${fallbacks.join(", then ")}.`)}
      >
        <ModelPicker
          value={model}
          blank="The chat's model"
          onChange={(next) => setModels(next ? [next, ...fallbacks.filter((other) => other !== next)] : [])}
        />
      </Field>
      <Field label="Thinking" error={effortError}>
        <Choice value={effort} options={efforts} blank="Default" onChange={setEffort} />
      </Field>
      <Field label="Context" error={windowError}>
        <Choice
          value={window ? String(window) : undefined}
          options={windows}
          blank="Default"
          onChange={(next) => setWindow(Number(next ?? 0))}
        />
      </Field>
    </div>
  );
}

export const helpers = {
  prewalk: {
    label: "Prewalk",
    hint: "Starts on its own model, and changes to this one at its first edit.",
    role: "@smol",
  },
  advisor: { label: "Advisor", hint: "A second model that watches the run and gives advice.", role: "@advisor" },
};

export function MoreModels() {
  const [provider, setProvider, providerError] = useKey("provider");
  const [temperature, setTemperature, temperatureError] = useKey("temperature");
  const hosts = useHosts().data?.hosts ?? [];
  const remote = hosts.find(({ name }) => name === provider)?.remote;
  return (
    <>
      <div className="grid grid-cols-2 items-start gap-3">
        <Field label="Provider" error={providerError} hint={remote && "What this agent reads leaves this computer."}>
          <Choice
            value={provider}
            options={hosts.map(({ name, remote }) => ({ value: name, label: name, hint: remote && "Remote" }))}
            blank="The chat's host"
            onChange={setProvider}
          />
        </Field>
        <Field label="Temperature" error={temperatureError}>
          <NumberInput decimal placeholder="Default" number={temperature} onChange={setTemperature} />
        </Field>
      </div>
      <Fallbacks />
      <div className="grid grid-cols-2 items-start gap-3">
        <Helper name="prewalk" />
        <Helper name="advisor" />
      </div>
    </>
  );
}

function Helper({ name }: { name: keyof typeof helpers }) {
  const [value, setValue, error] = useKey(name);
  const { label, hint, role } = helpers[name];
  return (
    <Field label={label} hint={hint} error={error}>
      <ModelPicker
        value={value === "off" ? undefined : value}
        blank="Off"
        extra={[{ value: "on", label: `On, with ${role}` }]}
        onChange={setValue}
      />
    </Field>
  );
}

function Fallbacks() {
  const [models = [], setModels] = useKey("model");
  const replace = (index: number, next?: string) =>
    setModels([...new Set(models.toSpliced(index, 1, ...(next ? [next] : [])))]);
  return (
    <Part
      title="Fallback models"
      hint={models.length > 0 ? "Tried in order when the one before is not there." : "Choose a model first."}
    >
      {models.map(
        (model, index) =>
          index > 0 && (
            <div key={model} className="flex items-center gap-1">
              <ModelPicker
                aria-label={`Fallback ${index}`}
                value={model}
                blank="None"
                onChange={(next) => replace(index, next)}
              />
              <IconButton icon={X} label={`Remove ${model}`} onClick={() => replace(index)} />
            </div>
          ),
      )}
      {models.length > 0 && (
        <ModelPicker
          aria-label="Add a fallback"
          value={undefined}
          blank={<span className="text-muted">Add a fallback…</span>}
          onChange={(next) => replace(models.length, next)}
        />
      )}
    </Part>
  );
}
