/** xterm.js, fitted to an element and joined to a session's terminal. */
import { signal } from "@preact/signals";
import { FitAddon } from "@xterm/addon-fit";
import { WebLinksAddon } from "@xterm/addon-web-links";
import { type ITheme, Terminal } from "@xterm/xterm";
import "@xterm/xterm/css/xterm.css";
import { t } from "../i18n";
import { type Screen, TerminalLink } from "./link";
import { withAdoptedStyles } from "./policy";

const SCROLLBACK_LINES = 10_000;
const MOST_CELLS = 1_000;
const FULL_RESET = "\x1bc";
const HUES = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];
const COLOURS = [
  ...["background", "foreground", "cursor", "cursorAccent", "selectionBackground"],
  ...HUES.flatMap((hue) => [hue, `bright${hue.replace(/./, (first) => first.toUpperCase())}`]),
];

export class TerminalScreen implements Screen {
  readonly link: TerminalLink;
  /** The touch keys' Ctrl, which holds for the next key. */
  readonly control = signal(false);
  private readonly terminal: Terminal;
  private readonly disposed = new AbortController();

  constructor(
    private readonly element: HTMLElement,
    path: string,
    leave: () => void,
  ) {
    const { fontFamily, fontSize } = getComputedStyle(element);
    Terminal.strings.promptLabel = t("terminal.input");
    this.link = new TerminalLink(path, this);
    this.terminal = new Terminal({
      fontFamily,
      fontSize: Number.parseFloat(fontSize),
      scrollback: SCROLLBACK_LINES,
      minimumContrastRatio: 4.5, // programs choose colours for a dark screen
      theme: this.theme(),
      linkHandler: { activate: openLink },
    });
    const fit = new FitAddon();
    this.terminal.loadAddon(fit);
    this.terminal.loadAddon(new WebLinksAddon(openLink));
    withAdoptedStyles(() => this.terminal.open(element));
    fit.fit();
    this.terminal.onResize(() => this.link.resized());
    this.terminal.onData((keys) => this.type(keys));
    this.terminal.onBinary((keys) => this.link.type(Uint8Array.from(keys, (key) => key.charCodeAt(0))));
    this.terminal.attachCustomKeyEventHandler((event) => this.takes(event, leave));
    this.follow(() => fit.fit());
  }

  dispose(): void {
    this.disposed.abort();
    this.link.close();
    this.terminal.dispose();
  }

  size(): [number, number] {
    const cells = (count: number) => Math.max(2, Math.min(count, MOST_CELLS));
    return [cells(this.terminal.cols), cells(this.terminal.rows)];
  }

  show(output: Uint8Array, shown: () => void): void {
    this.terminal.write(output, shown);
  }

  blank(): void {
    this.terminal.write(FULL_RESET);
  }

  focus(): void {
    this.terminal.focus();
  }

  press(keys: string): void {
    this.terminal.input(keys);
  }

  pressArrow(letter: string): void {
    this.press(`\x1b${this.terminal.modes.applicationCursorKeysMode ? "O" : "["}${letter}`);
  }

  private type(keys: string): void {
    const controlled = this.control.value && /^[ @-~]$/.test(keys);
    if (controlled) this.control.value = false;
    this.link.type(controlled ? Uint8Array.of(keys.charCodeAt(0) & 0x1f) : new TextEncoder().encode(keys));
  }

  /** Tab belongs to the program, so the keyboard needs another way out. */
  private takes(event: KeyboardEvent, leave: () => void): boolean {
    const leaves = event.key === "Escape" && event.shiftKey;
    const copies = event.code === "KeyC" && event.ctrlKey && event.shiftKey;
    if (!leaves && !copies) return true;
    event.preventDefault();
    if (event.type === "keydown") leaves ? leave() : document.execCommand("copy");
    return false;
  }

  private follow(fit: () => void): void {
    const { signal } = this.disposed;
    const paint = () => {
      this.terminal.options.theme = this.theme();
    };
    const sizes = new ResizeObserver(fit);
    const themes = new MutationObserver(paint);
    sizes.observe(this.element);
    themes.observe(document.documentElement, { attributeFilter: ["data-theme"] });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", paint, { signal });
    signal.addEventListener("abort", () => {
      sizes.disconnect();
      themes.disconnect();
    });
  }

  /** A token has its value for the theme only where it is used. */
  private theme(): ITheme {
    const probe = this.element.appendChild(document.createElement("i"));
    const theme = COLOURS.map((name) => {
      probe.style.color = `var(--terminal-${name.replace(/[A-Z]/, (capital) => `-${capital.toLowerCase()}`)})`;
      return [name, getComputedStyle(probe).color];
    });
    probe.remove();
    return Object.fromEntries(theme);
  }
}

function openLink(_: MouseEvent, url: string): void {
  if (/^https?:\/\//i.test(url)) window.open(url, "_blank", "noopener,noreferrer");
}
