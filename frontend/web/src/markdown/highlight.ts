/** Loaded when the first code block with a language appears. */
import DOMPurify from "dompurify";
import hljs from "highlight.js/lib/common";

/** Returns a function from code to HTML, if the language is known. */
export function highlighterFor(language: string): ((code: string) => string) | undefined {
  if (!hljs.getLanguage(language)) return undefined;
  return (code) =>
    DOMPurify.sanitize(hljs.highlight(code, { language, ignoreIllegals: true }).value, {
      ALLOWED_TAGS: ["span"],
      ALLOWED_ATTR: ["class"],
    });
}
