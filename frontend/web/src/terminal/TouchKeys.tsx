import { t } from "../i18n";
import { Icon } from "../ui/Icon";
import type { TerminalScreen } from "./screen";

const KEYS = { Esc: "\x1b", Tab: "\t" };
const ARROWS = [
  ["left", "D"],
  ["down", "B"],
  ["up", "A"],
  ["right", "C"],
] as const;

/** What a phone's keyboard lacks. Pressing one leaves the focus, and so the keyboard, where it is. */
export function TouchKeys({ screen }: { screen: TerminalScreen }) {
  const key = { class: "button", onMouseDown: (event: Event) => event.preventDefault() };
  function holdControl() {
    screen.control.value = !screen.control.value;
    screen.focus();
  }
  return (
    <fieldset class="touch-keys" aria-label={t("terminal.keys")}>
      {Object.entries(KEYS).map(([name, keys]) => (
        <button key={name} type="button" {...key} onClick={() => screen.press(keys)}>
          {name}
        </button>
      ))}
      <button type="button" {...key} aria-pressed={screen.control.value} onClick={holdControl}>
        Ctrl
      </button>
      {ARROWS.map(([way, letter]) => (
        <button
          key={way}
          type="button"
          {...key}
          data-way={way}
          aria-label={t(`terminal.${way}`)}
          onClick={() => screen.pressArrow(letter)}
        >
          <Icon name="down" />
        </button>
      ))}
    </fieldset>
  );
}
