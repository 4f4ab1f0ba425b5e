/** A pane's content loads late, and until then the frame around it holds the focus. */
export function awaitsFocus(content: Element | null): boolean {
  const holder = document.activeElement;
  return holder !== document.body && holder?.contains(content) === true;
}
