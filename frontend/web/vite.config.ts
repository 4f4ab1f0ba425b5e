import { defineConfig } from "vitest/config";
import { english } from "./english.ts";

export default defineConfig({
  base: "./",
  plugins: [english()],
  build: { modulePreload: { polyfill: false }, rolldownOptions: { checks: { bundlerTimings: false } } },
  test: { testTimeout: 60_000 },
});
