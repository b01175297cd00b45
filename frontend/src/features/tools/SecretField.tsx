import { type Ref, useImperativeHandle, useState } from "react";
import { api, call, messageOf, useListing } from "@/api";
import { Button, Input, useAction } from "@/ui";

const hints = {
  unset: "It is not set. Save it to your system's keychain, or export it in your shell's profile.",
  keychain: "It is saved in your system's keychain.",
  environment: "It is set in your shell's environment.",
};

type SecretFieldProps = {
  name: string;
  onSaved?: () => void;
  /** Gives a form the means to save what was pasted along with its other fields. It then has no button of its own. */
  saveRef?: Ref<() => Promise<void>>;
};

/** Says where a variable is set, and saves it to the keychain. Its value is never shown. */
export function SecretField({ name, onSaved, saveRef }: SecretFieldProps) {
  const params = { path: { name } };
  const { data } = useListing(() => call(api.GET("/api/secrets/{name}", { params })), {
    topics: ["servers"],
    key: name,
  });
  const [value, setValue] = useState("");
  const [error, setError] = useState("");
  const [forget] = useAction(() => call(api.DELETE("/api/secrets/{name}", { params })));
  async function store() {
    if (!value) return;
    await call(api.PUT("/api/secrets/{name}", { params, body: { value } }));
    setValue("");
    setError("");
    onSaved?.();
  }
  const [save, saving] = useAction(() => store().catch((failure: unknown) => setError(messageOf(failure))));
  useImperativeHandle(saveRef, () => store);

  return (
    <div className="flex flex-col gap-1">
      <div className="flex items-center gap-2">
        <code title={name} className="max-w-1/2 truncate text-xs">
          {name}
        </code>
        {data && data.source !== "environment" && (
          <>
            <Input
              type="password"
              aria-label={name}
              aria-invalid={error ? true : undefined}
              placeholder={data.source === "keychain" ? "Paste a new value" : "Paste its value"}
              className="flex-1"
              value={value}
              onChange={(event) => setValue(event.target.value)}
              onKeyDown={(event) => {
                if (event.key !== "Enter" || saveRef) return;
                event.preventDefault();
                save();
              }}
            />
            {!saveRef && (
              <Button busy={saving} disabled={!value} onClick={save}>
                Save
              </Button>
            )}
            {data.source === "keychain" && <Button onClick={forget}>Forget</Button>}
          </>
        )}
      </div>
      <p role={error ? "alert" : undefined} className={error ? "text-xs text-bad" : "text-xs text-muted"}>
        {error || (data && hints[data.source])}
      </p>
    </div>
  );
}
