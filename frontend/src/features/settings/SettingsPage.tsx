import { Check, Info } from "lucide-react";
import type { Settings } from "@/api";
import { Button, Callout, CopyButton, ErrorState, Field, LoadingState, Page, Switch, toastError } from "@/ui";
import { Group } from "@/ui/Section";
import { HostsSection } from "../hosts";
import { ChoiceSetting } from "./ChoiceSetting";
import { modes } from "./choices";
import { placeOf } from "./files";
import { ModelSettings, SamplingSettings } from "./ModelSettings";
import { SandboxState, StandingApprovals } from "./Safeguards";
import { TextSetting } from "./TextSetting";
import { type SettingsProps, useSettings } from "./useSettings";
import { JobSettings, TracingSettings, WebSettings } from "./WorkSettings";

export function SettingsPage() {
  const { settings, error, reload, save, justSaved } = useSettings();
  const confirmation = (
    <div role="status" className="flex items-center gap-1 text-xs text-muted">
      {justSaved && <Check className="text-good" />}
      {justSaved ? "Saved" : "Changes are saved as you make them"}
    </div>
  );
  return (
    <Page title="Settings" actions={settings && !settings.problem && confirmation}>
      {!settings && !error && <LoadingState label="Reading the settings…" />}
      {!settings && error && <ErrorState title="The settings did not load" message={error} onRetry={reload} />}
      {settings && (
        <>
          <FileNotices settings={settings} onRetry={reload} />
          {settings.problem ? <StandingApprovals /> : <Controls settings={settings} save={save} />}
          <div className="flex items-center gap-1.5 text-xs text-muted">
            <span className="min-w-0 wrap-anywhere">
              Stored in <code className="font-mono">{settings.path}</code>
            </span>
            <CopyButton label="Copy the path" text={settings.path} />
          </div>
        </>
      )}
    </Page>
  );
}

function FileNotices({ settings, onRetry }: { settings: Settings; onRetry: () => void }) {
  const { problem, warnings, inherited_from } = settings;
  return (
    <>
      {problem && (
        <Callout actions={<Button onClick={onRetry}>Check again</Button>}>
          <p className="font-medium">Fix this file in a text editor before you chat or change a setting.</p>
          <p className="my-1 font-mono text-xs text-muted">{placeOf(problem)}</p>
          {problem.reason}
        </Callout>
      )}
      {warnings.length > 0 && (
        <Callout tone="accent">
          <ul className="flex flex-col gap-2">
            {warnings.map((warning) => (
              <li key={placeOf(warning) + warning.reason}>
                {warning.reason}
                <p className="font-mono text-xs text-muted">{placeOf(warning)}</p>
              </li>
            ))}
          </ul>
        </Callout>
      )}
      {inherited_from && !problem && (
        <Callout tone="accent" icon={Info}>
          The model's settings come from <code className="inline-code">{inherited_from}</code>. Changing one copies them
          all into Drover's own file and leaves that one as it is.
        </Callout>
      )}
    </>
  );
}

function Controls({ settings, save }: SettingsProps) {
  return (
    <>
      <ModelSettings settings={settings} save={save} />
      <HostsSection />
      <Group title="Permissions">
        <ChoiceSetting
          label="Default mode"
          hint="What a new chat may do. Each chat can change its own."
          value={settings.mode}
          options={modes}
          onSave={(mode) => save({ mode })}
        />
        <SandboxState />
      </Group>
      <StandingApprovals />
      <Group title="Lead">
        <Field
          inline
          label="Subagents"
          hint="The lead hands work to specialists. Turned off, it does everything itself."
        >
          <Switch
            checked={settings.delegation_enabled}
            onCheckedChange={(delegation_enabled) => save({ delegation_enabled }).catch(toastError)}
          />
        </Field>
        <TextSetting
          layout="multiline"
          label="Persona"
          hint="How the lead speaks and behaves. It is sent with every message, so keep it short. Stored in SOUL.md."
          placeholder="For example: Answer briefly, and say so when you are not sure."
          value={settings.persona}
          onSave={(persona) => save({ persona })}
        />
      </Group>
      <JobSettings settings={settings} save={save} />
      <WebSettings settings={settings} save={save} />
      <SamplingSettings settings={settings} save={save} />
      <TracingSettings settings={settings} save={save} />
    </>
  );
}
