interface Props<Value> {
  label: string;
  value: Value;
  set(value: NoInfer<Value>): void;
  options: (readonly [NoInfer<Value>, string])[];
}

export function Select<Value extends string>({ label, value, set, options }: Props<Value>) {
  return (
    <select
      class="input"
      aria-label={label}
      value={value}
      onChange={(event) => set(event.currentTarget.value as Value)}
    >
      {options.map(([option, title]) => (
        <option key={option} value={option}>
          {title}
        </option>
      ))}
    </select>
  );
}
