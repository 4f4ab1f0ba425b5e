import { defineConfig } from "vitest/config";

export default defineConfig({
  base: "./",
  build: { modulePreload: { polyfill: false } },
  test: { testTimeout: 60_000 },
});
