import { offerFocus } from "../ui/focus";

const MOST_MARKS = 500;
/** Each shows three times as much of a clipped text. */
const MOST_UNCLIPPINGS = 6;

/** Highlights some texts in an element and scrolls to the first, without changing its nodes. Returns the undoing. */
export function reveal(element: HTMLElement, texts: readonly string[]): () => void {
  const highlight = CSS.highlights.get("search") ?? new Highlight();
  CSS.highlights.set("search", highlight);
  let ranges: Range[] = [];
  let [unclippings, arrived] = [0, false];

  function mark() {
    for (const range of ranges) highlight.delete(range);
    ranges = rangesOf(element, texts);
    for (const range of ranges) highlight.add(range);
    if (arrived) return;
    const [first] = ranges;
    element.scrollIntoView({ block: element.clientHeight < innerHeight / 2 ? "center" : "start" });
    if (first) bringIntoView(first);
    else if (unclippings++ < MOST_UNCLIPPINGS) {
      for (const button of element.querySelectorAll<HTMLElement>("button.more")) button.click();
    }
    arrived = first !== undefined || unclippings > MOST_UNCLIPPINGS;
  }

  // Code is coloured, and some items are drawn, a moment later.
  const observer = new MutationObserver(mark);
  observer.observe(element, { childList: true, characterData: true, subtree: true });
  mark();
  offerFocus(element);
  return () => {
    observer.disconnect();
    for (const range of ranges) highlight.delete(range);
  };
}

function bringIntoView(range: Range): void {
  for (let box = range.startContainer.parentElement; box; box = box.parentElement) {
    const [inner, outer] = [range.getBoundingClientRect(), box.getBoundingClientRect()];
    if (inner.top < outer.top || inner.bottom > outer.bottom) box.scrollTop += inner.top - outer.top - outer.height / 2;
    if (inner.right > outer.right) box.scrollLeft += inner.left - outer.left - outer.width / 2;
  }
}

/** A text may run over several nodes, as in coloured code. */
function rangesOf(element: HTMLElement, texts: readonly string[]): Range[] {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes: { node: Node; start: number }[] = [];
  let whole = "";
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    nodes.push({ node, start: whole.length });
    whole += node.textContent;
  }
  const locate = (offset: number): [Node, number] => {
    const { node, start } = nodes.findLast((each) => each.start <= offset) ?? { node: element, start: offset };
    return [node, offset - start];
  };
  const pattern = texts.filter(Boolean).map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const found = pattern.length ? [...whole.matchAll(new RegExp(pattern.join("|"), "gi"))] : [];
  return found.slice(0, MOST_MARKS).map(({ index, 0: text }) => {
    const range = new Range();
    range.setStart(...locate(index));
    range.setEnd(...locate(index + text.length));
    return range;
  });
}
