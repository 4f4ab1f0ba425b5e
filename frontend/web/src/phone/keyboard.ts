/** Safari lays its on-screen keyboard over the page, where others shrink the page. This fits the page to what is left. */
import "./keyboard.css";

function fit(this: VisualViewport): void {
  const root = document.documentElement;
  const zoomed = Math.abs(this.scale - 1) > 0.01;
  if (!root.toggleAttribute("data-keyboard", !zoomed && this.height < root.clientHeight - 1)) return;
  root.style.setProperty("--visible-top", `${this.offsetTop}px`);
  root.style.setProperty("--visible-height", `${this.height}px`);
}

visualViewport?.addEventListener("resize", fit);
visualViewport?.addEventListener("scroll", fit);
