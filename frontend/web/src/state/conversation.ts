import { signal } from "@preact/signals";
import { api, ofSession, reply } from "../api/client";
import type { ClientFrame, ServerFrame } from "../api/types";
import { follows, fromSnapshot, type Timeline, trimmed, withEarlier, withOps } from "./timeline";

const PAGE_ITEMS = 100;
const KEPT_ITEMS = 500;
/** The list of sessions tells of these, and also of their end, for which a watch may get no frame. */
const LINK_FAULTS = ["unreachable", "outcome_unknown"];

/** One watched session. Frames apply at once; views hear of them at most once for each paint. */
export class Conversation {
  readonly timeline = signal<Timeline | undefined>(undefined);
  /** Why the server cannot serve the watch at present. */
  readonly refusal = signal<string | undefined>(undefined);
  /** The number of views that are scrolled back. While there is one, no item is forgotten. */
  readers = 0;
  private latest?: Timeline;
  private awaitingSnapshot = true;
  private snapshots = 0;
  private paint = 0;

  constructor(
    readonly id: string,
    private readonly send: (frame: ClientFrame) => void,
  ) {}

  watch(): void {
    this.refusal.value = undefined;
    this.send({
      type: "watch",
      session: this.id,
      cursor: this.latest && !this.awaitingSnapshot ? this.latest.cursor : null,
    });
  }

  receive(frame: Exclude<ServerFrame, { type: "sessions" }>): void {
    this.refusal.value = frame.type === "refused" && !LINK_FAULTS.includes(frame.code) ? frame.reason : undefined;
    if (frame.type === "snapshot") {
      this.awaitingSnapshot = false;
      this.snapshots += 1;
      this.hold(fromSnapshot(frame));
    } else if (frame.type === "ops" && this.latest && !this.awaitingSnapshot) {
      if (follows(this.latest, frame)) {
        const next = withOps(this.latest, frame);
        this.hold(this.readers ? next : trimmed(next, KEPT_ITEMS));
      } else {
        this.awaitingSnapshot = true;
        this.watch();
      }
    }
  }

  async loadEarlier(): Promise<void> {
    const { snapshots } = this;
    const before = this.latest?.start;
    if (!before) return;
    const params = { ...ofSession(this.id), query: { before, limit: PAGE_ITEMS } };
    const page = await reply(api.GET("/api/v1/sessions/{session}/items", { params }));
    if (this.snapshots !== snapshots || this.latest?.start !== before) return;
    this.latest = withEarlier(this.latest, page);
    this.timeline.value = this.latest;
  }

  private hold(timeline: Timeline): void {
    this.latest = timeline;
    this.paint ||= requestAnimationFrame(() => {
      this.paint = 0;
      this.timeline.value = this.latest;
    });
  }
}
