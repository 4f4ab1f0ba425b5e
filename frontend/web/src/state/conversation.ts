import { signal } from "@preact/signals";
import { api, ofSession, reply } from "../api/client";
import type { ClientFrame, ServerFrame } from "../api/types";
import { beforePaint } from "./paints";
import { follows, fromSnapshot, type Timeline, trimmed, withEarlier, withOps } from "./timeline";

const PAGE_ITEMS = 100;
const REFILL_ITEMS = 10_000;
const REFILL_RETRY_MS = 1_000;
export const KEPT_ITEMS = 500;
/** The list of sessions tells of these, and also of their end, for which a watch may get no frame. */
const LINK_FAULTS = ["unreachable", "outcome_unknown"];

/** Something in view, and how far below the top edge it is. `block` counts the blocks of a message's Markdown. */
export interface Anchor {
  row: string;
  block?: number;
  offset: number;
  height: number;
}

/** Where the person reads: the window's first item and number of rows, and what was in view at what width. */
export interface Place {
  first: number;
  count: number;
  anchors: readonly Anchor[];
  width: number;
}

/** One watched session. Frames apply at once; views hear of them at most once for each paint. */
export class Conversation {
  readonly timeline = signal<Timeline | undefined>(undefined);
  /** Why the server cannot serve the watch at present. */
  readonly refusal = signal<string | undefined>(undefined);
  /** The folds that the person has opened. */
  readonly opened = new Set<string>();
  /** Set while the person is scrolled back. No item is forgotten meanwhile. */
  place?: Place;
  private watching = false;
  private refilling = false;
  private latest?: Timeline;
  private awaitingSnapshot = true;
  private snapshots = 0;

  constructor(
    readonly id: string,
    private readonly send: (frame: ClientFrame) => void,
  ) {}

  watch(): void {
    this.watching = true;
    this.refusal.value = undefined;
    this.ask();
  }

  /** A stored conversation is unknown while its host is away. The refusal stands until there is an answer. */
  retry(): void {
    if (this.refusal.peek()) this.ask();
  }

  private ask(): void {
    this.send({
      type: "watch",
      session: this.id,
      cursor: this.latest && !this.awaitingSnapshot ? this.latest.cursor : null,
    });
  }

  pause(): void {
    this.watching = false;
  }

  receive(frame: Exclude<ServerFrame, { type: "sessions" }>): void {
    const shown = frame.type === "refused" && !(this.latest && LINK_FAULTS.includes(frame.code));
    this.refusal.value = shown ? frame.reason : undefined;
    if (frame.type === "snapshot") {
      this.awaitingSnapshot = false;
      this.snapshots += 1;
      this.hold(fromSnapshot(frame));
    } else if (frame.type === "ops" && this.latest && !this.awaitingSnapshot) {
      if (follows(this.latest, frame)) {
        const next = withOps(this.latest, frame);
        this.hold(this.place ? next : trimmed(next, KEPT_ITEMS));
      } else {
        this.awaitingSnapshot = true;
        this.watch();
      }
    }
  }

  async loadEarlier(limit = PAGE_ITEMS): Promise<void> {
    const { snapshots } = this;
    const before = this.latest?.start;
    if (!before) return;
    const params = { ...ofSession(this.id), query: { before, limit } };
    const page = await reply(api.GET("/api/v1/sessions/{session}/items", { params }));
    if (this.snapshots !== snapshots || this.latest?.start !== before) return;
    this.latest = withEarlier(this.latest, page);
    this.show();
  }

  private hold(timeline: Timeline): void {
    this.latest = timeline;
    beforePaint(this.show);
  }

  /** A snapshot holds only the end. Views keep what they have until it reaches back to where the person reads. */
  private readonly show = (): void => {
    const start = this.latest?.start ?? 0;
    const missing = start - (this.place?.first ?? start);
    if (missing > 0) void this.refill(missing);
    else this.timeline.value = this.latest;
  };

  private async refill(missing: number): Promise<void> {
    if (this.refilling || !this.watching) return;
    this.refilling = true;
    // The link may have dropped again, which the page shows anyway.
    await this.loadEarlier(Math.min(missing, REFILL_ITEMS)).catch(
      () => new Promise((retry) => setTimeout(retry, REFILL_RETRY_MS)),
    );
    this.refilling = false;
    this.show();
  }
}
