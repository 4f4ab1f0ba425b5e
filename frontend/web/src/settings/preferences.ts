/** What is chosen for this browser, and followed by all its windows. */
import { effect, type Signal, signal } from "@preact/signals";
import { type Language, languages, speak, t } from "../i18n";
import { Registry } from "../registry";
import { toast } from "../ui/overlays";

export const THEMES = ["system", "light", "dark"] as const;
export const LANGUAGES = Object.keys(languages) as Language[];

/** Colours for the design tokens, over the light or the dark theme. */
export interface Palette {
  scheme: "light" | "dark";
  colors: Record<string, string>;
}

/** Further themes. Their ids have a dot. */
export const themes = new Registry<Palette & { title(): string }>();
export const theme = preference<string>("theme", THEMES, (id) => id.includes("."));
export const language = preference<Language | "system">("language", ["system", ...LANGUAGES]);
/** The locale whose strings have arrived. */
export const spoken = signal<string>();

/** Of `public/theme.js`. */
declare function paintTheme(id: string): void;

export function applyPreferences(): void {
  effect(() => {
    const palette = themes.get(theme.value);
    if (palette) localStorage.setItem("outrider.palette", JSON.stringify(palette));
    paintTheme(theme.value);
  });
  effect(() => void adopt(language.value));
}

async function adopt(choice: Language | "system"): Promise<void> {
  const among = choice === "system" ? LANGUAGES : [choice];
  const regional = navigator.languages.find((tag) => among.some((known) => known === tag.split("-")[0]));
  const name = (regional?.split("-")[0] ?? among[0]) as Language;
  try {
    const strings = await languages[name].load();
    if (choice !== language.peek()) return;
    // The browser's region decides how dates and numbers look, as between en-GB and en-US.
    speak(
      name === "en" && regional ? Intl.getCanonicalLocales(regional.split("@")[0]).join() : languages[name].tag,
      strings.default,
    );
    document.documentElement.lang = languages[name].tag;
    spoken.value = name;
  } catch {
    spoken.value ??= "en";
    toast(t("workspace.loadFailed"), { level: "error" });
  }
}

/** The first option is the default. */
function preference<Option extends string>(
  name: string,
  options: readonly [Option, ...Option[]],
  isFurther?: (stored: string) => boolean,
): Signal<Option> {
  const key = `outrider.${name}`;
  function stored() {
    const found = (localStorage.getItem(key) ?? "") as Option;
    return options.includes(found) || isFurther?.(found) ? found : options[0];
  }
  const chosen = signal(stored());
  effect(() => localStorage.setItem(key, chosen.value));
  addEventListener("storage", () => {
    chosen.value = stored();
  });
  return chosen;
}
