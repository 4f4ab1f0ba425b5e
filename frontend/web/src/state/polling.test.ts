import { expect, test, vi } from "vitest";
import { poll } from "./polling";

test("polls only while the page is visible, and one request at a time", async () => {
  const page = Object.assign(new EventTarget(), { hidden: false });
  vi.stubGlobal("document", page);
  vi.useFakeTimers();
  const refresh = vi.fn(() => new Promise((done) => setTimeout(done, 250)));
  const end = poll(refresh, 100);
  await vi.advanceTimersByTimeAsync(350);
  expect(refresh).toHaveBeenCalledTimes(2);

  page.hidden = true;
  await vi.advanceTimersByTimeAsync(1_000);
  expect(refresh).toHaveBeenCalledTimes(2);
  page.hidden = false;
  page.dispatchEvent(new Event("visibilitychange"));
  expect(refresh).toHaveBeenCalledTimes(3);

  end();
  await vi.advanceTimersByTimeAsync(1_000);
  expect(refresh).toHaveBeenCalledTimes(3);
});
