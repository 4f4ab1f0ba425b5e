import { signal } from "@preact/signals";

/** By plugin: what this page could not take from it, in words for its author. */
export const pageProblems = signal<Record<string, string[]>>({});
