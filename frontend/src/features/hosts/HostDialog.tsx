import { type ChangeEvent, type SubmitEvent, useId, useRef, useState } from "react";
import { api, call, type Host, type HostList, messageOf } from "@/api";
import { Button, Callout, Dialog, Field, Input, Select } from "@/ui";
import { Refusal } from "@/ui/Refusal";
import { SecretField } from "../tools/SecretField";
import { type Draft, draftOf, entryOf } from "./draft";

type HostDialogProps = { host?: Host; list: HostList; onClose: () => void };

/** Adds a host, or changes the one given. What is refused stays in the form, with the reason. */
export function HostDialog({ host, list, onClose }: HostDialogProps) {
  const formId = useId();
  const [draft, setDraft] = useState(() => draftOf(host));
  const [problem, setProblem] = useState<string>();
  const [saving, setSaving] = useState(false);
  const saveKey = useRef<() => Promise<void>>(null);
  const provider = list.providers.find(({ id }) => id === draft.provider);
  const isOllama = draft.provider === "ollama";
  const usualName = isOllama || !provider?.base_url ? "" : draft.provider;
  const variable = draft.api_key_env.trim() || provider?.api_key_env;

  const text = (key: keyof Draft) => ({
    value: draft[key],
    onChange: ({ target }: ChangeEvent<HTMLInputElement>) => setDraft({ ...draft, [key]: target.value }),
  });

  async function save(event: SubmitEvent) {
    event.preventDefault();
    const name = draft.name.trim() || usualName;
    setSaving(true);
    try {
      if (!name) throw new Error("Give the host a name, such as lab.");
      if (!host && list.hosts.some((other) => fold(other.name) === fold(name))) {
        throw new Error(`There is a host called ${name} already. Choose another name.`);
      }
      const body = entryOf(draft);
      await saveKey.current?.();
      await call(api.PUT("/api/hosts/{name}", { params: { path: { name } }, body }));
      onClose();
    } catch (refusal) {
      setProblem(messageOf(refusal));
      setSaving(false);
    }
  }

  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" form={formId} variant="primary" busy={saving}>
        Save
      </Button>
    </>
  );
  return (
    <Dialog title={host ? `Edit ${host.name}` : "Add a host"} onClose={onClose} footer={footer}>
      <form id={formId} onSubmit={save} className="grid grid-cols-2 items-start gap-3.5">
        <Refusal reason={problem} />
        {!host && (
          <>
            <Field label="Provider">
              <Select
                value={draft.provider}
                options={list.providers.map(({ id, label, cloud }) => ({ value: id, label, hint: cloud && "cloud" }))}
                onChange={(id) => setDraft({ ...draftOf(), name: draft.name, provider: id })}
              />
            </Field>
            <Field label="Name">
              <Input placeholder={usualName || "Such as lab"} {...text("name")} />
            </Field>
          </>
        )}
        {!host?.default && (
          <div className="col-span-2 flex flex-col gap-3.5">
            {provider?.cloud && (
              <Callout tone="accent">All that an agent on this host reads is sent to {provider.label}.</Callout>
            )}
            <Field label="Address">
              <Input
                placeholder={provider?.base_url ?? `Such as http://192.168.1.20:${isOllama ? "11434" : "8000/v1"}`}
                {...text("base_url")}
              />
            </Field>
            {!isOllama && (
              <Field label="Key variable" hint="The name under which your environment or keychain holds the key.">
                <Input placeholder={provider?.api_key_env ?? "None, or such as LAB_API_KEY"} {...text("api_key_env")} />
              </Field>
            )}
            {variable && /^[A-Z_][A-Z0-9_]*$/.test(variable) && <SecretField name={variable} saveRef={saveKey} />}
          </div>
        )}
        <div className={isOllama ? "col-span-2" : undefined}>
          <Field
            label="Slots"
            hint={`Requests that it gets at once.${isOllama ? " As many as its OLLAMA_NUM_PARALLEL." : ""}`}
          >
            <Input inputMode="numeric" placeholder={provider?.cloud ? "4" : "1"} {...text("slots")} />
          </Field>
        </div>
        {!isOllama && (
          <Field label="Context window" hint="Tokens, if the server does not say.">
            <Input inputMode="numeric" placeholder="Automatic" {...text("context_window")} />
          </Field>
        )}
        <Field label="Input price" hint="For a million tokens.">
          <Input inputMode="decimal" placeholder="None" {...text("input_price")} />
        </Field>
        <Field label="Output price" hint="For a million tokens.">
          <Input inputMode="decimal" placeholder="None" {...text("output_price")} />
        </Field>
      </form>
    </Dialog>
  );
}

/** The settings file tells names apart neither by case nor by separators. */
const fold = (name: string) => name.toLowerCase().replaceAll(/[-_]/g, "");
