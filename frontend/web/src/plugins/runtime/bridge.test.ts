import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Bridge, CALLS_PER_SECOND, FLOOD_PER_SECOND, MAX_CHARACTERS } from "./bridge";

vi.useFakeTimers();

function bridged() {
  const ends = { send: vi.fn(), call: vi.fn(async (method: string) => method), resize: vi.fn(), flooded: vi.fn() };
  const bridge = new Bridge(ends);
  const ask = (id: number, params = "") => bridge.receive(JSON.stringify({ id, method: "get", params }));
  return { ...ends, bridge, ask };
}

const refusal = (id: number, code: string) => ({ id, error: { code, reason: expect.any(String) } });

test("a call that is too large or too soon is refused, and the next second is a new start", async () => {
  const { ask, send, call } = bridged();
  ask(7, "x".repeat(MAX_CHARACTERS));
  expect(send).toHaveBeenLastCalledWith(refusal(7, "too_large"));
  for (let id = 0; id <= CALLS_PER_SECOND; id++) ask(id);
  expect(send).toHaveBeenLastCalledWith(refusal(CALLS_PER_SECOND, "busy"));
  await vi.advanceTimersByTimeAsync(1_000);
  expect(call).toHaveBeenCalledTimes(CALLS_PER_SECOND);
  ask(99);
  await vi.advanceTimersByTimeAsync(0);
  expect(send).toHaveBeenLastCalledWith({ id: 99, result: "get" });
});

test("a call may be as large as the limit", () => {
  const { bridge, resize, send } = bridged();
  for (const length of [MAX_CHARACTERS, MAX_CHARACTERS + 1]) bridge.receive('{"height":1}'.padEnd(length));
  expect(resize).toHaveBeenCalledOnce();
  expect(send.mock.calls).toMatchObject([[{ error: { code: "too_large" } }]]);
});

test("a flood is reported once, and is not read", () => {
  const { bridge, resize, flooded } = bridged();
  for (let sent = 0; sent < 2 * FLOOD_PER_SECOND; sent++) bridge.receive('{"height":1}');
  expect(flooded).toHaveBeenCalledOnce();
  expect(resize).toHaveBeenCalledTimes(FLOOD_PER_SECOND);
});

test("whatever is not a call is refused", () => {
  const property = fc.property(fc.oneof(fc.anything(), fc.json()), (message) => {
    const { bridge, send } = bridged();
    bridge.receive(message);
    expect(send.mock.calls).toMatchObject([[{ error: { code: "bad_request" } }]]);
  });
  fc.assert(property, { seed: 1 });
});
