import { Field, type Option, Select, toastError } from "@/ui";

type ChoiceSettingProps<Value extends string> = {
  label: string;
  hint: string;
  value: Value;
  options: readonly Option<Value>[];
  onSave: (value: Value) => Promise<unknown>;
};

export function ChoiceSetting<Value extends string>({ label, hint, onSave, ...select }: ChoiceSettingProps<Value>) {
  return (
    <Field inline label={label} hint={hint}>
      <Select {...select} className="w-60!" onChange={(value) => onSave(value).catch(toastError)} />
    </Field>
  );
}
