/** For a field that wants the focus when it appears: it takes none from another split. */
export function offerFocus(element: HTMLElement | null | undefined): void {
  if (inActiveSplit(element)) element?.focus({ preventScroll: true });
}

export function inActiveSplit(element: Element | null | undefined): boolean {
  return !element?.closest(".group[data-active=false]");
}

/** Where an arrow key, Home or End leads in a list that goes round; undefined for any other key. */
export function stepped(key: string, at: number, count: number, [back, forth] = ["ArrowUp", "ArrowDown"]) {
  const next = { [back]: at - 1, [forth]: at + 1, Home: 0, End: -1 }[key];
  return next === undefined ? undefined : (next + count) % count;
}
