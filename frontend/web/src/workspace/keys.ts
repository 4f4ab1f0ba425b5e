import { signal } from "@preact/signals";
import { available, keyBindings, runCommand } from "./commands";
import { currentContext } from "./context";
import { holds } from "./when";

/** No browser uses it, and a terminal has no code for it. */
const LEADER = "ctrl+,";
/** What a browser reports for a key that an input method took. */
const IME_KEY_CODE = 229;
const MAC = /Mac|iPhone|iPad/.test(navigator.platform);
const MODIFIERS = ["ctrl", "meta", "alt", "shift"] as const;
const LABELS: Record<string, string> = { meta: "⌘", arrowright: "→", arrowdown: "↓", arrowleft: "←", arrowup: "↑" };

/** The strokes so far of a binding that has more. */
export const pending = signal("");

export function listenForKeys(): void {
  addEventListener("keydown", pressed, { capture: true });
  for (const event of ["pointerdown", "blur"]) addEventListener(event, forget);
}

export function composing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === IME_KEY_CODE;
}

/** As printed on this keyboard, one for each stroke. */
export function strokeLabels(keys: string): string[] {
  const label = (name: string) => LABELS[name] ?? name.charAt(0).toUpperCase() + name.slice(1);
  return native(keys)
    .split(" ")
    .map((stroke) => stroke.split("+").map(label).join("+"));
}

function pressed(event: KeyboardEvent): void {
  // A browser that fills in a form sends a keydown with no key.
  if (!event.key || /^(Control|Meta|Alt|AltGraph|Shift)$/.test(event.key)) return;
  const begun = pending.value;
  const keys = `${begun} ${stroke(event)}`.trim();
  forget();
  if (composing(event) || document.querySelector(":modal")) return;
  if (!begun && belongsToTarget(keys, event)) return;
  const bindings = keyBindings
    .all()
    .map(([, binding]) => binding)
    .filter((binding) => `${native(binding.keys)} `.startsWith(`${keys} `))
    .filter(({ command, when }) => holds(when, currentContext()) && available(command, currentContext()));
  if (!begun && bindings.length === 0) return;
  event.preventDefault();
  event.stopPropagation();
  const whole = bindings.findLast((binding) => native(binding.keys) === keys);
  if (whole) void runCommand(whole.command);
  else if (bindings.length > 0) pending.value = keys;
}

/** A terminal gets all but the leader and ⌘, and a field gets whatever types. */
function belongsToTarget(keys: string, event: KeyboardEvent): boolean {
  const { ctrlKey, metaKey, altKey } = event;
  const [target] = event.composedPath(); // The editor's field is in a shadow root.
  if (keys === LEADER || metaKey || !(target instanceof HTMLElement)) return false;
  if (target.closest(".xterm")) return true;
  return (!ctrlKey || altKey) && (target.isContentEditable || target.matches("input, textarea, select"));
}

function stroke(event: KeyboardEvent): string {
  // On a Cyrillic or Greek layout a letter goes by its place.
  const place = /^[^\p{ASCII}]$/u.test(event.key) && /^Key(.)$/.exec(event.code)?.[1];
  const key = event.key === " " ? "space" : (place || event.key).toLowerCase();
  const symbol = /^[^a-z]$/.test(key); // Shift is how one types it, not a modifier.
  return [...MODIFIERS.filter((name) => event[`${name}Key`] && !(name === "shift" && symbol)), key].join("+");
}

export function native(keys: string): string {
  return keys.replaceAll("mod+", MAC ? "meta+" : "ctrl+");
}

function forget(): void {
  pending.value = "";
}
