const BOTTOM_SLACK_PX = 40;

/**
 * Keeps a list either at its bottom or still, whatever is added, removed or resized in it.
 * Browsers anchor scrolling differently or not at all, so it is done here.
 */
export class Scroller {
  following = true;
  private top = 0;
  /** A row in view, and how far below the top edge it was. */
  private anchor?: { row: HTMLElement; offset: number };

  constructor(
    private readonly viewport: HTMLElement,
    private readonly list: HTMLElement,
  ) {}

  get above(): number {
    return this.viewport.scrollTop;
  }

  get below(): number {
    return this.viewport.scrollHeight - this.viewport.clientHeight - this.viewport.scrollTop;
  }

  /** Takes in where the person has scrolled to. `live` says whether the list ends with the newest item. */
  read(live: boolean): void {
    const moved = this.above - this.top;
    if (moved === 0) return;
    if (moved < 0 && this.below > 1) this.following = false;
    else if (live && this.below < BOTTOM_SLACK_PX) this.following = true;
    this.hold();
  }

  /** Undoes what a change of the content did to the view. */
  restore(): void {
    if (this.following) {
      this.viewport.scrollTop = this.viewport.scrollHeight;
    } else if (this.anchor?.row.isConnected) {
      const top = this.anchor.row.offsetTop - this.anchor.offset;
      // Setting it needlessly would end a touch screen's momentum.
      if (Math.abs(top - this.top) >= 1) this.viewport.scrollTop = top;
    }
    this.hold();
  }

  /** Stops following, and keeps what is in view where it is. */
  release(): void {
    this.following = false;
    this.hold();
  }

  private hold(): void {
    this.top = this.above;
    const rows = this.following ? [] : ([...this.list.children] as HTMLElement[]);
    const row = rows.find(({ offsetTop, offsetHeight }) => offsetTop + offsetHeight > this.top);
    this.anchor = row && { row, offset: row.offsetTop - this.top };
  }
}
