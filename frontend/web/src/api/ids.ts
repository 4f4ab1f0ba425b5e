/** Gives a request the same id for as long as its content is the same, which makes a retry safe. */
export class RetryId {
  private content: unknown[] = [];
  private id?: string;

  for(...content: unknown[]): string {
    if (!this.id || content.some((part, index) => part !== this.content[index])) this.id = randomId();
    this.content = content;
    return this.id;
  }

  /** The request arrived, so the same content is a new request from now on. */
  spend(): void {
    this.id = undefined;
    this.content = [];
  }
}

/** `crypto.randomUUID` is missing on plain HTTP to another machine. */
export function randomId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
