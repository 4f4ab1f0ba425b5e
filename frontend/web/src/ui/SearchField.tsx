export function SearchField({ label, value, set }: { label: string; value: string; set(value: string): void }) {
  return (
    <input
      type="search"
      class="input"
      value={value}
      aria-label={label}
      placeholder={label}
      autocapitalize="off"
      spellcheck={false}
      onInput={(event) => set(event.currentTarget.value)}
    />
  );
}
