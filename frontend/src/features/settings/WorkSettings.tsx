import { Field, Switch, toastError } from "@/ui";
import { Group } from "@/ui/Section";
import { SecretField } from "../tools/SecretField";
import { ChoiceSetting } from "./ChoiceSetting";
import { TextSetting } from "./TextSetting";
import type { SettingsProps } from "./useSettings";

type CountProps = SettingsProps & {
  name: "max_concurrency" | "output_truncate" | "max_jobs";
  label: string;
  hint: string;
  usual: number;
};

function CountSetting({ settings, save, name, usual, ...text }: CountProps) {
  async function saveCount(typed: string) {
    if (!/^\d*$/.test(typed)) throw new Error(`Enter a whole number, such as ${usual}.`);
    await save({ [name]: typed ? Number(typed) : usual });
  }
  return (
    <TextSetting layout="number" {...text} placeholder={`${usual}`} value={`${settings[name]}`} onSave={saveCount} />
  );
}

export function JobSettings(props: SettingsProps) {
  const { settings, save } = props;
  return (
    <Group title="Batches and jobs">
      <CountSetting
        {...props}
        name="max_concurrency"
        usual={4}
        label="Subagents at once"
        hint="How many tasks of one batch are under way together. They still share the model."
      />
      <CountSetting
        {...props}
        name="output_truncate"
        usual={6000}
        label="Report length in a batch"
        hint="How many characters of each report the lead reads. You always see all of it."
      />
      <CountSetting
        {...props}
        name="max_jobs"
        usual={3}
        label="Jobs at once"
        hint="Further jobs wait. BACKGROUND_MAX_CONCURRENCY overrides this."
      />
      <Field inline label="Brief me when a job ends" hint="Turned off, the lead hears of it with your next message.">
        <Switch
          checked={settings.auto_resume}
          onCheckedChange={(auto_resume) => save({ auto_resume }).catch(toastError)}
        />
      </Field>
    </Group>
  );
}

const searchEngines = [
  { value: "duckduckgo", label: "DuckDuckGo" },
  { value: "searxng", label: "SearXNG" },
  { value: "ollama", label: "Ollama's search" },
] as const;

const needs = {
  duckduckgo: "It needs no key.",
  searxng: "Your own server, with its JSON format turned on.",
  ollama: "It needs a key from your account at ollama.com.",
};

export function WebSettings({ settings, save }: SettingsProps) {
  return (
    <Group title="Web">
      <ChoiceSetting
        label="Search engine"
        hint={needs[settings.web_search]}
        value={settings.web_search}
        options={searchEngines}
        onSave={(web_search) => save({ web_search })}
      />
      {settings.web_search === "searxng" && (
        <TextSetting
          layout="inline"
          label="SearXNG address"
          placeholder="http://localhost:8080"
          value={settings.searxng_url}
          onSave={(searxng_url) => save({ searxng_url })}
        />
      )}
      {settings.web_search === "ollama" && <SecretField name="OLLAMA_API_KEY" />}
    </Group>
  );
}

export function TracingSettings({ settings, save }: SettingsProps) {
  return (
    <Group title="Tracing">
      <TextSetting
        label="OpenTelemetry endpoint"
        hint="Where traces are sent, such as your Langfuse. Empty sends nothing."
        placeholder="http://localhost:3000/api/public/otel"
        value={settings.tracing_endpoint}
        onSave={(tracing_endpoint) => save({ tracing_endpoint })}
      />
      {settings.tracing_endpoint.includes("/api/public/otel") &&
        ["LANGFUSE_PUBLIC_KEY", "LANGFUSE_SECRET_KEY"].map((name) => <SecretField key={name} name={name} />)}
      <Field
        inline
        label="Include text"
        hint="Tasks, answers, and tools' arguments and results. Otherwise only names, times and counts."
      >
        <Switch
          checked={settings.tracing_content}
          onCheckedChange={(tracing_content) => save({ tracing_content }).catch(toastError)}
        />
      </Field>
    </Group>
  );
}
