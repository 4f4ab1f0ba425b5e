import type { JSX } from "preact";
import { Select } from "./Select";

interface FieldProps {
  label: string;
  value: string;
  set(value: string): void;
}

export function Field({ label, set, ...input }: FieldProps & JSX.IntrinsicElements["input"]) {
  return (
    <label class="field">
      <span class="field-label">{label}</span>
      <input
        class="input"
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        {...input}
        onInput={(event) => set(event.currentTarget.value)}
      />
    </label>
  );
}

export function Choice<Value extends string>(props: Parameters<typeof Select<Value>>[0]) {
  return (
    <div class="field">
      <span class="field-label">{props.label}</span>
      <Select {...props} />
    </div>
  );
}
