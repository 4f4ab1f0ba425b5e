import fc from "fast-check";
import { expect, test } from "vitest";
import { identity, locate, paneUrl, registerPane } from "./panes";

registerPane("notes", { path: "notes/:owner/*path", title: () => "", icon: "read", component: () => null });

test("params survive their URL", () => {
  const text = fc.string({ unit: fc.constantFrom(..."a/?#%&+= :*$é語"), minLength: 1 });
  const property = fc.property(text, text, text, (owner, path, line) => {
    expect(locate(paneUrl("notes", { owner, path, line }))?.params).toEqual({ owner, path, line });
  });
  fc.assert(property, { seed: 1 });
});

test("a stray percent sign is text, the rest may be missing, and the query does not make another tab", () => {
  expect(locate("notes/100%")?.params).toEqual({ owner: "100%", path: "" });
  expect(identity("notes/me/a?line=1")).toBe(identity("notes/me/a?line=2"));
  expect(locate("notes")).toBeUndefined();
});
