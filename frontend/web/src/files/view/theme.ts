/** The editor in the page's tokens, which reach into its shadow root and follow the theme. */
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const control = {
  minHeight: "var(--control-small)",
  padding: "0 var(--space-2)",
  border: "1px solid var(--line-strong)",
  borderRadius: "var(--radius-small)",
  background: "var(--raised)",
  color: "inherit",
  font: "inherit",
};

export const theme = [
  EditorView.theme({
    "&": { height: "100%" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--font-code)", lineHeight: "1.6", scrollbarWidth: "thin" },
    ".cm-content": { padding: "var(--space-2) 0", caretColor: "var(--text)" },
    ".cm-line": { padding: "0 var(--space-3) 0 var(--space-2)" },
    ".cm-gutters": { border: "none", background: "var(--page)", color: "var(--muted)" },
    ".cm-lineNumbers .cm-gutterElement": { minWidth: "var(--space-6)", padding: "0 var(--space-2)" },
    ".cm-activeLine, .cm-activeLineGutter": { background: "var(--tint)" },
    ".cm-activeLineGutter": { color: "var(--text)" },
    "&.cm-focused .cm-activeLineGutter": { boxShadow: "inset 2px 0 var(--accent)" },
    ".cm-specialChar": { color: "var(--muted)" },
    ".cm-searchMatch": { background: "var(--warning-tint)", outline: "1px solid var(--line-strong)" },
    ".cm-searchMatch-selected": { outlineColor: "var(--warning)" },
    ".cm-panels": { zIndex: "1", borderColor: "var(--line)", background: "var(--sunken)", color: "inherit" },
    ".cm-panel.cm-search": { padding: "var(--space-1) var(--space-6) var(--space-1) var(--space-3)" },
    ".cm-panel :focus-visible": { outline: "2px solid var(--accent)" },
    ".cm-panel.cm-search label": { fontSize: "inherit" },
    ".cm-panel [name=close]": { width: "var(--space-5)", height: "var(--control-small)", color: "inherit" },
    ".cm-button, .cm-textfield": control,
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: [tags.keyword, tags.bool, tags.null, tags.tagName], color: "var(--code-keyword)" },
      { tag: [tags.string, tags.regexp, tags.inserted], color: "var(--code-string)" },
      { tag: [tags.number, tags.atom, tags.typeName, tags.escape], color: "var(--code-number)" },
      {
        tag: [tags.function(tags.variableName), tags.className, tags.propertyName, tags.attributeName, tags.link],
        color: "var(--code-name)",
      },
      { tag: [tags.comment, tags.meta], color: "var(--muted)" },
      { tag: tags.deleted, color: "var(--danger)" },
      { tag: [tags.heading, tags.strong], fontWeight: "600" },
      { tag: tags.emphasis, fontStyle: "italic" },
    ]),
  ),
];
