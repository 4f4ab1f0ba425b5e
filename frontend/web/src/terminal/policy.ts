/** Lets xterm.js draw under a content security policy that forbids inline styles, by using the CSS object model. */

/** Stands in for a `<style>`: what is written to it goes into a constructed sheet. */
class AdoptedStyle extends HTMLElement {
  private readonly sheet = new CSSStyleSheet();

  override get textContent(): string {
    return "";
  }

  override set textContent(rules: string) {
    this.sheet.replaceSync(rules);
  }

  connectedCallback(): void {
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, this.sheet];
  }

  disconnectedCallback(): void {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => sheet !== this.sheet);
  }
}
customElements.define("adopted-style", AdoptedStyle);

// It writes a cell's own colour to the `style` attribute of a span that it makes with the real document.
HTMLSpanElement.prototype.setAttribute = function (name, value) {
  if (name === "style") this.style.cssText = value;
  else Element.prototype.setAttribute.call(this, name, value);
};

/** It makes all its style elements as it opens, and one of them in spite of its `documentOverride`. */
export function withAdoptedStyles(open: () => void): void {
  const create = document.createElement.bind(document);
  document.createElement = (tag: string) => (tag === "style" ? new AdoptedStyle() : create(tag));
  try {
    open();
  } finally {
    Reflect.deleteProperty(document, "createElement");
  }
}
