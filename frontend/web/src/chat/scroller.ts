import type { Anchor, Place } from "../state/conversation";

const BOTTOM_SLACK_PX = 40;
/** Rows may fold away, as when an earlier page brings the call that they belong to. The next one then holds. */
const SPARE_ANCHORS = 8;
/** Those without rows inside them, and the line that opens each of the others, in the order in which they show. */
const ROWS = "[data-anchor]:not(:has([data-anchor])), [data-anchor]:has([data-anchor]) > .fold > summary";
const BLOCKS = ":scope > .markdown > div > div > *";

/**
 * Keeps a list either at its bottom or still, whatever is added, removed or resized in it.
 * Browsers anchor scrolling differently or not at all, so it is done here.
 */
export class Scroller {
  following: boolean;
  anchors: readonly Anchor[];
  /** Of the viewport, when the anchors were taken. */
  width: number;
  private top = 0;
  private size = "";

  constructor(
    private readonly viewport: HTMLElement,
    place?: Place,
  ) {
    this.following = !place;
    this.anchors = place?.anchors ?? [];
    this.width = place?.width ?? 0;
  }

  get above(): number {
    return this.viewport.scrollTop;
  }

  get below(): number {
    return this.viewport.scrollHeight - this.viewport.clientHeight - this.viewport.scrollTop;
  }

  /** Takes in where the person has scrolled to. `live` says whether the list ends with the newest item. */
  read(live: boolean): void {
    const moved = this.above - this.top;
    if (moved === 0 || this.size !== this.measure()) return; // A change of size moves it too.
    if (moved < 0 && this.below > 1) this.following = false;
    else if (live && this.below < BOTTOM_SLACK_PX) this.following = true;
    this.hold();
  }

  /** Undoes what a change of the content, or of the viewport's size, did to the view. */
  restore(): void {
    if (!this.viewport.clientHeight) return;
    this.size = this.measure();
    if (this.following) this.viewport.scrollTop = this.viewport.scrollHeight;
    else if (!this.returnToAnchor()) this.hold();
    this.top = this.above;
  }

  /** Stops following, and keeps what is in view where it is. */
  release(): void {
    this.following = false;
    this.hold();
  }

  private measure(): string {
    return `${this.viewport.clientWidth}x${this.viewport.clientHeight}`;
  }

  /** Returns whether the anchors are still good. Keeping them stops rounding errors from adding up. */
  private returnToAnchor(): boolean {
    for (const anchor of this.anchors) {
      const row = this.viewport.querySelector(`[data-anchor="${anchor.row}"]`);
      const element = (anchor.block !== undefined && row?.querySelectorAll(BLOCKS)[anchor.block]) || row;
      if (!element) continue;
      const { offset, height } = this.locate(element);
      // Text that wraps anew keeps the same share of itself above the edge.
      const rewrapped = anchor.offset < 0 && this.width !== this.viewport.clientWidth;
      const top = this.above + offset - anchor.offset * (rewrapped ? height / anchor.height : 1);
      // Setting it needlessly would end a touch screen's momentum.
      if (Math.abs(top - this.above) >= 1) this.viewport.scrollTop = top;
      return anchor === this.anchors[0] && Math.abs(top - this.above) < 1;
    }
    return false;
  }

  private hold(): void {
    this.top = this.above;
    this.width = this.viewport.clientWidth;
    const rows = this.following ? [] : [...this.viewport.querySelectorAll<HTMLElement>(ROWS)];
    const first = this.firstInView(rows);
    this.anchors = rows.slice(first, first + SPARE_ANCHORS).map((row) => {
      const blocks = row.querySelectorAll(BLOCKS);
      const block = this.firstInView(blocks);
      const element = blocks[block];
      const owner = row.closest<HTMLElement>("[data-anchor]") ?? row;
      return { row: owner.dataset.anchor ?? "", block: element && block, ...this.locate(element ?? owner) };
    });
  }

  private firstInView(elements: ArrayLike<Element>): number {
    let [low, high] = [0, elements.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const { offset, height } = this.locate(elements[middle] as Element);
      if (offset + height <= 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private locate(element: Element): { offset: number; height: number } {
    const { top, height } = element.getBoundingClientRect();
    return { offset: top - this.viewport.getBoundingClientRect().top, height };
  }
}
