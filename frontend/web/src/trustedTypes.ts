/** The content security policy lets a string become markup or a script's address only through this. */

interface Policy {
  createHTML(html: string): string | null;
  createScriptURL(url: string): string | null;
}

declare const trustedTypes: { createPolicy(name: "default", policy: Policy): unknown } | undefined;

export const SERVICE_WORKER = "service-worker.js";

/** The highlighter's spans are the only tags that the page makes from a string. */
const OTHER_TAG = /<(?!span class="[^"<>]*">|\/span>)/;

if (typeof trustedTypes !== "undefined") {
  trustedTypes.createPolicy("default", {
    createHTML: (html) => (OTHER_TAG.test(html) ? null : html),
    createScriptURL: (url) => (url === SERVICE_WORKER ? url : null),
  });
}
