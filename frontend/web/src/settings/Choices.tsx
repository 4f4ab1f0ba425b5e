import type { Signal } from "@preact/signals";

interface Props<Option> {
  name: string;
  label: string;
  chosen: Signal<Option>;
  options: { value: Option; title: string; lang?: string }[];
}

export function Choices<Option extends string>({ name, label, chosen, options }: Props<Option>) {
  return (
    <div class="choices" role="radiogroup" aria-label={label}>
      {options.map(({ value, title, lang }) => (
        <label key={value} class="option" lang={lang}>
          <input
            type="radio"
            id={`${name}-${value}`}
            name={name}
            checked={chosen.value === value}
            onChange={() => {
              chosen.value = value;
            }}
          />
          {title}
        </label>
      ))}
    </div>
  );
}
