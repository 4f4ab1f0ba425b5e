/** The page's end of the bridge to one frame. All that comes from the frame is untrusted. */
export const BRIDGE_VERSION = 1;
export const MAX_CHARACTERS = 2 ** 19;
export const CALLS_PER_SECOND = 50;
/** Past this, even refusals would keep the page busy. */
export const FLOOD_PER_SECOND = 1_000;
const MOST_WAITING = 100;
/** Calls begin with their id, so one that is too large can be refused unread. */
const LEADING_ID = /^\{"id":(\d{1,15})\b/;

export interface Ends {
  send(message: object): void;
  call(method: string, params: unknown): Promise<unknown>;
  resize(height: number): void;
  flooded(): void;
}

export class Bridge {
  private second = { start: Number.NEGATIVE_INFINITY, messages: 0, calls: 0 };
  private queue = Promise.resolve();
  private waiting = 0;

  constructor(private readonly ends: Ends) {}

  /** Counts a message, whatever it holds. False once there are too many. */
  admits(): boolean {
    const now = performance.now();
    if (now - this.second.start >= 1_000) this.second = { start: now, messages: 0, calls: 0 };
    if (++this.second.messages === FLOOD_PER_SECOND + 1) this.ends.flooded();
    return this.second.messages <= FLOOD_PER_SECOND;
  }

  receive(text: unknown): void {
    if (!this.admits()) return;
    if (typeof text === "string" && text.length > MAX_CHARACTERS) {
      this.refuse(Number(LEADING_ID.exec(text)?.[1]), "too_large", `A message may have ${MAX_CHARACTERS} characters.`);
      return;
    }
    const { id, method, params, height } = parsed(text);
    if (typeof height === "number") this.ends.resize(height);
    else if (typeof method !== "string") this.refuse(id, "bad_request", "A call is JSON text with an id and a method.");
    else if (++this.second.calls > CALLS_PER_SECOND || this.waiting >= MOST_WAITING) {
      this.refuse(id, "busy", `A frame may make ${CALLS_PER_SECOND} calls a second.`);
    } else this.forward(id, method, params);
  }

  /** One at a time: writes stay in order, and the browser's few connections to the host stay free for the page. */
  private forward(id: unknown, method: string, params: unknown): void {
    this.waiting++;
    this.queue = this.queue
      .then(() => this.ends.call(method, params))
      .then(
        (result) => this.ends.send({ id, result }),
        ({ code, message }) => this.refuse(id, code ?? "unreachable", message),
      )
      .finally(() => this.waiting--);
  }

  private refuse(id: unknown, code: string, reason: string): void {
    this.ends.send({ id, error: { code, reason } });
  }
}

function parsed(text: unknown): Record<string, unknown> {
  try {
    return (typeof text === "string" && JSON.parse(text)) || {};
  } catch {
    return {};
  }
}
