/** The socket of one terminal. It comes back by itself, and carries on from the last output that it got. */
import { signal } from "@preact/signals";
import { apiUrl } from "../api/client";

const RETRY_MS = 500;
const MAX_FRAME = 64 * 1024;
const OFFSET_BYTES = 8;

export interface Screen {
  size(): [number, number];
  /** Calls back once the output has been drawn, which is what lets more come. */
  show(output: Uint8Array, shown: () => void): void;
  blank(): void;
}

type Said = { type: "fresh" | "ended" } | { type: "refused"; code: string; reason: string };

export class TerminalLink {
  readonly status = signal<"connecting" | "live" | "lost" | "ended">("connecting");
  readonly refusal = signal<string | undefined>(undefined);
  private socket?: WebSocket;
  private retry?: number;
  private offset: number | null = null;

  constructor(
    private readonly path: string,
    private readonly screen: Screen,
  ) {}

  connect(): void {
    this.close();
    const socket = new WebSocket(apiUrl(this.path).replace(/^http/, "ws"));
    this.socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => say(socket, { type: "attach", offset: this.offset, size: this.screen.size() });
    socket.onmessage = ({ data }) =>
      typeof data === "string" ? this.heard(JSON.parse(data)) : this.show(socket, data);
    socket.onclose = () => {
      this.status.value = "lost";
      this.retry = setTimeout(() => this.connect(), RETRY_MS);
    };
  }

  close(): void {
    clearTimeout(this.retry);
    if (!this.socket) return;
    this.socket.onclose = this.socket.onmessage = null;
    this.socket.close();
  }

  /** While the link is down keys are dropped, so that they do not run unseen later. */
  type(keys: Uint8Array<ArrayBuffer>): void {
    for (let start = 0; start < keys.length && this.socket?.readyState === WebSocket.OPEN; start += MAX_FRAME) {
      this.socket.send(keys.subarray(start, start + MAX_FRAME));
    }
  }

  resized(): void {
    if (this.socket) say(this.socket, { type: "resize", size: this.screen.size() });
  }

  private show(socket: WebSocket, frame: ArrayBuffer): void {
    const output = new Uint8Array(frame, OFFSET_BYTES);
    this.offset = Number(new DataView(frame).getBigUint64(0));
    this.status.value = "live";
    this.refusal.value = undefined;
    this.screen.show(output, () => say(socket, { type: "shown", bytes: output.length }));
  }

  private heard(said: Said): void {
    if (said.type === "refused") {
      this.refusal.value = said.reason;
    } else if (said.type === "fresh") {
      this.screen.blank();
    } else {
      this.close();
      this.status.value = "ended";
    }
  }
}

function say(socket: WebSocket, frame: object): void {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(frame));
}
