import type { Sampling } from "@/api";
import { useModels } from "@/features/models";
import type { Option } from "@/ui";
import { Group } from "@/ui/Section";
import { ChoiceSetting } from "./ChoiceSetting";
import { efforts, guidances, windowOptions } from "./choices";
import { TextSetting } from "./TextSetting";
import type { SettingsProps } from "./useSettings";

/** Stands for no name. A model's name cannot hold a space. */
const automatic = "no model";

export function ModelSettings({ settings, save }: SettingsProps) {
  const overview = useModels().data;
  const chosen = settings.model_name;
  const models: Option<string>[] = (overview?.models ?? [])
    .filter((model) => model.chat)
    .map(({ name, remote }) => ({ value: name, label: name, hint: remote && "leaves this machine" }));
  if (chosen && !models.some(({ value }) => value === chosen)) models.push({ value: chosen, label: chosen });
  const silent = overview && overview.host.state !== "running";
  const missing =
    chosen &&
    overview &&
    !silent &&
    !overview.elsewhere &&
    !overview.models.some(({ name }) => name === overview.default);

  return (
    <Group title="Model">
      <TextSetting
        layout="inline"
        label="Ollama address"
        hint={silent ? "Ollama is not answering at this address." : "Empty means OLLAMA_HOST, or else this machine."}
        placeholder={overview?.host.address ?? ""}
        value={settings.base_url}
        onSave={(base_url) => save({ base_url })}
      />
      <ChoiceSetting
        label="Default model"
        hint={missing ? "It is not installed. Add it on the Models page." : "For new chats, and agents that name none."}
        value={chosen || automatic}
        options={[{ value: automatic, label: "Automatic", hint: !chosen && overview?.default }, ...models]}
        onSave={(name) => save({ model_name: name === automatic ? "" : name })}
      />
      <ChoiceSetting
        label="Context window"
        hint="A larger one holds more, and takes more memory."
        value={String(settings.context_window)}
        options={windowOptions(settings.context_window)}
        onSave={(tokens) => save({ context_window: Number(tokens) })}
      />
      <ChoiceSetting
        label="Thinking"
        hint="Slower and more careful, if the model can think."
        value={settings.effort}
        options={efforts}
        onSave={(effort) => save({ effort })}
      />
      <ChoiceSetting
        label="Guided steps"
        hint="A weak model picks each step from a list."
        value={settings.guidance}
        options={guidances}
        onSave={(guidance) => save({ guidance })}
      />
    </Group>
  );
}

const samplingOptions: { key: keyof Sampling; label: string; whole?: boolean }[] = [
  { key: "temperature", label: "Temperature" },
  { key: "top_p", label: "Top P" },
  { key: "top_k", label: "Top K", whole: true },
  { key: "min_p", label: "Min P" },
  { key: "presence_penalty", label: "Presence penalty" },
  { key: "repeat_penalty", label: "Repeat penalty" },
];

export function SamplingSettings({ settings, save }: SettingsProps) {
  async function saveOption({ key, whole }: (typeof samplingOptions)[number], text: string) {
    if (!text) return save({ unset_sampling: [key] });
    const value = Number(whole ? text : text.replace(",", "."));
    if (whole && !Number.isSafeInteger(value)) throw new Error("Enter a whole number, such as 40.");
    if (!Number.isFinite(value)) throw new Error("Enter a number, such as 0.7.");
    return save({ sampling: { [key]: value } });
  }

  return (
    <Group title="Sampling">
      <div className="grid grid-cols-3 items-start gap-x-4 gap-y-3">
        {samplingOptions.map((option) => (
          <TextSetting
            key={option.key}
            label={option.label}
            placeholder="The model's own"
            value={String(settings.sampling[option.key] ?? "")}
            onSave={(text) => saveOption(option, text)}
          />
        ))}
      </div>
    </Group>
  );
}
