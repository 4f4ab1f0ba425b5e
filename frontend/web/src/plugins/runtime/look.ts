/** The page's theme, as a frame is told it. */
import { signal } from "@preact/signals";

const COLORS = "page sunken raised tint line line-strong text muted accent on-accent good warning danger".split(" ");
const OTHERS = "font font-code text-small text-control text-body radius control".split(" ");

const root = document.documentElement;
const dark = matchMedia("(prefers-color-scheme: dark)");

export const look = signal(read());

/** A colour has its value for the theme only where it is used. */
function read() {
  const style = getComputedStyle(root);
  const { theme } = root.dataset;
  const probe = document.head.appendChild(document.createElement("span"));
  const colors = COLORS.map((name) => {
    probe.style.color = `var(--${name})`;
    return [name, getComputedStyle(probe).color];
  });
  probe.remove();
  return {
    scheme: theme === "dark" || (theme === "system" && dark.matches) ? "dark" : "light",
    tokens: Object.fromEntries([...colors, ...OTHERS.map((name) => [name, style.getPropertyValue(`--${name}`)])]),
  };
}

function refresh(): void {
  look.value = read();
}

dark.addEventListener("change", refresh);
new MutationObserver(refresh).observe(root, { attributeFilter: ["data-theme", "lang"] });
