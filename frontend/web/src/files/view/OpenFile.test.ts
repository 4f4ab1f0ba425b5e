import { expect, test, vi } from "vitest";
import { MAX_IMAGE_BYTES, MAX_TEXT_BYTES, OpenFile } from "./OpenFile";

vi.mock("../../api/client", () => ({}));
vi.mock("../unsaved", () => ({ unsaved: { peek: () => [] } }));
vi.mock("../api", () => ({
  describeFile: async (_: string, path: string) => ({ kind: "file", size: parseInt(path), version: "1" }),
  readFile: async () => new TextEncoder().encode("text"),
}));

async function factsOf(size: number, extension: string) {
  const file = new OpenFile("session", `${size}.${extension}`);
  await file.refresh();
  return file.facts;
}

test("a text or an image is shown up to its limit", async () => {
  expect(await factsOf(MAX_TEXT_BYTES, "txt")).toMatchObject({ text: true });
  expect(await factsOf(MAX_TEXT_BYTES + 1, "txt")).toMatchObject({ text: false });
  expect(await factsOf(MAX_IMAGE_BYTES, "png")).toMatchObject({ image: true });
  expect(await factsOf(MAX_IMAGE_BYTES + 1, "png")).toMatchObject({ image: false });
});
