/** CodeMirror, set up for one open file. */
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentUnit, LanguageDescription } from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, type StateEffect, type Text, Transaction } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { effect, untracked } from "@preact/signals";
import { t } from "../../i18n";
import { toast } from "../../ui/overlays";
import { phone } from "../../workspace/context";
import { nameOf } from "../urls";
import type { OpenFile } from "./OpenFile";
import { theme } from "./theme";

const SNIFFED_CHARACTERS = 20_000;
const [language, settings] = [new Compartment(), new Compartment()];
/** The undo history, the selection and the scroll position of files whose tab is hidden. */
const parked = new WeakMap<OpenFile, { state: EditorState; scrollTo: StateEffect<unknown>; line?: number }>();

export class Editor {
  private readonly view: EditorView;
  private readonly stopFollowing: (() => void)[];
  private line?: number;

  /** In a shadow root its styles are constructed sheets, which the content security policy allows. */
  constructor(
    private readonly file: OpenFile,
    host: HTMLElement,
  ) {
    const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
    const { state = newState(file), scrollTo, line } = parked.get(file) ?? {};
    const view = new EditorView({ state, scrollTo, root, parent: root });
    this.view = view;
    this.line = line;
    this.stopFollowing = [
      effect(() => view.dispatch({ effects: settings.reconfigure(currentSettings(file)) })),
      file.text.subscribe((text) => untracked(() => this.show(text))),
    ];
    LanguageDescription.matchFilename(languages, nameOf(file.path))
      ?.load()
      .then(
        (support) => view.dispatch({ effects: language.reconfigure(support) }),
        () => toast(t("workspace.loadFailed")),
      );
  }

  /** Coming back to a tab is no new request for its line. */
  goTo(line?: number): void {
    if (line === this.line) return;
    this.line = line;
    if (!line) return;
    const { doc } = this.view.state;
    const { from } = doc.line(Math.min(line, doc.lines));
    this.view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
  }

  focus(): void {
    this.view.focus();
  }

  close(): void {
    for (const stop of this.stopFollowing) stop();
    parked.set(this.file, { state: this.view.state, scrollTo: this.view.scrollSnapshot(), line: this.line });
    this.view.destroy();
  }

  private show(text: Text): void {
    const { doc } = this.view.state;
    if (text === doc || text.eq(doc)) return;
    const changes = difference(doc.toString(), text.toString());
    this.view.dispatch({ changes, annotations: Transaction.addToHistory.of(false) });
  }
}

function newState(file: OpenFile): EditorState {
  const doc = file.text.peek();
  return EditorState.create({
    doc,
    extensions: [
      EditorState.lineSeparator.of("\n"), // or stray carriage returns would become line breaks
      EditorView.clipboardInputFilter.of((text) => text.replaceAll("\r\n", "\n")),
      indentUnit.of(/^(\t| {2,4})(?=[^\s*])/m.exec(doc.sliceString(0, SNIFFED_CHARACTERS))?.[1] ?? "  "),
      lineNumbers(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      history(),
      bracketMatching(),
      search({ top: true }),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, indentWithTab]),
      theme,
      language.of([]),
      settings.of([]),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) file.text.value = state.doc;
      }),
    ],
  });
}

function currentSettings(file: OpenFile): Extension {
  return [
    EditorState.readOnly.of(!file.stored.value?.format),
    EditorView.contentAttributes.of({
      "aria-label": nameOf(file.path),
      "aria-description": t("files.editor.help"),
      tabindex: "0",
    }),
    phone.value ? EditorView.lineWrapping : [],
    EditorState.phrases.of({
      Find: t("files.editor.find"),
      Replace: t("files.replace"),
      next: t("files.editor.next"),
      previous: t("files.editor.previous"),
      all: t("files.editor.all"),
      "match case": t("files.editor.matchCase"),
      regexp: t("files.editor.regexp"),
      "by word": t("files.editor.byWord"),
      replace: t("files.replace"),
      "replace all": t("files.editor.replaceAll"),
      close: t("app.close"),
      "Go to line": t("files.editor.goToLine"),
      go: t("files.editor.go"),
    }),
  ];
}

/** Leaves the common start and end alone, so that the cursor and the scroll position stay. */
function difference(before: string, after: string) {
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (end < shorter - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  return { from: start, to: before.length - end, insert: after.slice(start, after.length - end) };
}
