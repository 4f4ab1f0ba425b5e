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

const create = document.createElement.bind(document);

/** A cell's own colour is written to its `style` attribute. */
function setAttribute(this: HTMLElement, name: string, value: string): void {
  if (name === "style") this.style.cssText = value;
  else Element.prototype.setAttribute.call(this, name, value);
}

function createElement(tag: string): HTMLElement {
  if (tag === "style") return new AdoptedStyle();
  return tag === "span" ? Object.assign(create(tag), { setAttribute }) : create(tag);
}

/** For xterm's `documentOverride`. */
export const strictDocument: Document = new Proxy(document, {
  get(target, name) {
    const member = name === "createElement" ? createElement : Reflect.get(target, name);
    return typeof member === "function" ? member.bind(target) : member;
  },
});
