import { signal } from "@preact/signals";
import type { ClientFrame, ServerFrame } from "./types";

const FIRST_RETRY_MS = 200;
const LAST_RETRY_MS = 3_000;

interface Handlers {
  opened(): void;
  received(frame: ServerFrame): void;
  closed(): void;
}

/** A WebSocket that keeps coming back. */
export class Socket {
  readonly status = signal<"connecting" | "online" | "offline">("connecting");
  private current?: WebSocket;
  private retry?: number;
  private delay = FIRST_RETRY_MS;

  constructor(
    private readonly url: string,
    private readonly handlers: Handlers,
  ) {}

  /** Connects now, and gives up any earlier connection. */
  connect(): void {
    clearTimeout(this.retry);
    if (this.current) {
      this.current.onclose = null;
      this.current.close();
    }
    const socket = new WebSocket(this.url);
    const decoder = new TextDecoder();
    this.current = socket;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.status.value = "online";
      this.delay = FIRST_RETRY_MS;
      this.handlers.opened();
    };
    socket.onmessage = ({ data }) => this.handlers.received(JSON.parse(decoder.decode(data)));
    socket.onclose = () => {
      this.status.value = "offline";
      this.retry = setTimeout(() => this.connect(), this.delay);
      this.delay = Math.min(this.delay * 2, LAST_RETRY_MS);
      this.handlers.closed();
    };
  }

  /** While offline a frame is dropped, since `opened` asks for everything again. */
  send(frame: ClientFrame): void {
    if (this.current?.readyState === WebSocket.OPEN) this.current.send(JSON.stringify(frame));
  }
}
