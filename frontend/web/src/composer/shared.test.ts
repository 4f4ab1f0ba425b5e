import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { DraftEdit, StoredDraft } from "../api/types";
import { mentionAt, mentionOf } from "./editing";
import { EMPTY, SharedContent } from "./shared";

const LATENCY_MS = 100;
const words = (text: string) => text.split(" ").filter(Boolean);
const travel = () => new Promise((arrive) => setTimeout(arrive, LATENCY_MS));

/** Merges by whole words, and keeps a word that is added twice, so that a doubled edit shows. */
class Server {
  draft: StoredDraft = { type: "draft", key: "key", revision: 0, content: EMPTY };
  devices: Device[] = [];
  sent: string[] = [];
  private readonly applied = new Set<string>();

  apply({ id, base, content }: DraftEdit): StoredDraft {
    if (this.applied.has(id)) return this.draft;
    this.applied.add(id);
    const [before, after] = [words(base.text), words(content.text)];
    const kept = words(this.draft.content.text).filter((word) => after.includes(word) || !before.includes(word));
    const text = [...kept, ...after.filter((word) => !before.includes(word))].join(" ");
    const draft = { ...this.draft, revision: this.draft.revision + 1, content: { ...EMPTY, text } };
    this.draft = draft;
    void travel().then(() => this.devices.map(({ shared }) => shared.receive(draft)));
    return draft;
  }
}

class Device {
  link: "good" | "down" | "deaf" = "good";
  shared!: SharedContent;
  private backup: DraftEdit[] = [];
  private loads = 0;
  private sending = false;

  constructor(private readonly server: Server) {
    server.devices.push(this);
    this.reload();
  }

  reload(): void {
    if (this.sending) return;
    const load = ++this.loads;
    const edit = async (edit: DraftEdit) => {
      if (load !== this.loads) return new Promise<never>(() => {});
      await travel();
      const answer = this.link === "down" ? undefined : this.server.apply(edit);
      await travel();
      if (!answer || this.link === "deaf") throw new Error("lost");
      return answer;
    };
    const backUp = (edits: DraftEdit[]) => {
      if (load === this.loads) this.backup = [...edits];
    };
    this.shared = new SharedContent({ edit, backUp }, [...this.backup]);
    this.shared.receive(this.server.draft);
  }

  type(word: string): void {
    this.shared.change({ ...EMPTY, text: `${this.shared.content.value.text} ${word}` });
  }

  async send(id: string): Promise<void> {
    if (this.sending) return;
    const base = this.shared.content.value;
    const deliver = async (saved: boolean) => {
      await travel();
      this.server.sent.push(...words(base.text));
      if (saved) this.server.apply({ id, base, content: EMPTY });
      await travel();
    };
    this.sending = true;
    await this.shared.send(deliver, ({ text }) => ({ ...EMPTY, text: text.slice(base.text.length) }));
    this.sending = false;
  }
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const step = fc.record({
  onFirst: fc.boolean(),
  action: fc.constantFrom("type", "type", "type", "send", "reload", "good", "down", "deaf"),
  pause: fc.constantFrom(0, 50, 150, 400, 2_500),
});

test("whatever the links do, each typed word ends up either sent or once in the draft of every device", async () => {
  const property = fc.asyncProperty(fc.array(step, { maxLength: 30, size: "max" }), async (steps) => {
    vi.clearAllTimers();
    const server = new Server();
    const [first, second] = [new Device(server), new Device(server)];
    const typed: string[] = [];
    for (const [number, { onFirst, action, pause }] of steps.entries()) {
      const device = onFirst ? first : second;
      if (action === "type") {
        typed.push(`w${number}`);
        device.type(`w${number}`);
      } else if (action === "send") void device.send(`send${number}`);
      else if (action === "reload") device.reload();
      else device.link = action;
      await vi.advanceTimersByTimeAsync(pause);
    }
    [first.link, second.link] = ["good", "good"];
    await vi.advanceTimersByTimeAsync(60_000);

    const { text } = server.draft.content;
    expect([...words(text), ...new Set(server.sent)].sort()).toEqual(typed.sort());
    expect([first.shared.content.value.text, second.shared.content.value.text]).toEqual([text, text]);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
}, 60_000);

test.each([
  ["@", ""],
  ["see @src/ma", "src/ma"],
  ['see @"my no', "my no"],
  ["これ@メモ", "メモ"],
  ["me@example.org", undefined],
  [mentionOf("main.py"), undefined],
  [mentionOf("my notes.md"), undefined],
])("after %j the name being typed is %j", (text, typed) => {
  expect(mentionAt(text, text.length)?.typed).toBe(typed);
});
