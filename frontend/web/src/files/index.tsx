import { linkifiers } from "../chat/linkifiers";
import { t } from "../i18n";
import { open } from "../router";
import { Link } from "../ui/Link";
import { late } from "../ui/late";
import { registerCommand } from "../workspace/commands";
import { contextKeys } from "../workspace/context";
import { locate, registerPane } from "../workspace/panes";
import { viewers } from "../workspace/slots";
import { mentionedFile } from "./mentions";
import { isUnsaved, unsaved } from "./unsaved";
import { fileUrl, nameOf, treeUrl } from "./urls";
import "./link.css";

const plainViewers = () => import("./view/viewers");

registerPane("files", {
  path: "sessions/:session/files",
  title: () => t("files.title"),
  icon: "folder",
  component: late(async () => (await import("./tree/FilesPane")).FilesPane),
});
registerPane("file", {
  path: "sessions/:session/file/*path",
  title: ({ session, path }) => `${isUnsaved(session, path) ? "● " : ""}${nameOf(path)}`,
  icon: "read",
  component: late(async () => (await import("./view/FilePane")).FilePane),
});

registerCommand("files.open", {
  title: () => t("files.browse"),
  icon: "folder",
  when: "session",
  menus: ["session"],
  keys: "ctrl+, e",
  run: ({ session }) => session && open(treeUrl(session.id)),
});
registerCommand("files.save", {
  title: () => t("files.saveFile"),
  icon: "check",
  when: "pane.kind == 'file'",
  keys: "mod+s",
  async run({ pane }) {
    const { session = "", path = "" } = locate(pane?.url ?? "")?.params ?? {};
    await (await import("./view/OpenFile")).openFile(session, path).save();
  },
});
contextKeys.register("unsavedFiles", () => unsaved.value.length);
registerCommand("files.showUnsaved", {
  title: () => t("files.showUnsaved"),
  icon: "edit",
  when: "unsavedFiles",
  run() {
    for (const { session, path } of unsaved.value) open(fileUrl(session, path));
  },
});

viewers.register("image", {
  title: () => t("files.viewer.preview"),
  when: "file.image",
  order: 20,
  component: late(async () => (await plainViewers()).ImageViewer),
});
viewers.register("markdown", {
  title: () => t("files.viewer.preview"),
  when: "file.text && (file.extension == 'md' || file.extension == 'markdown')",
  order: 20,
  component: late(async () => (await plainViewers()).MarkdownViewer),
});
viewers.register("code", {
  title: () => t("files.viewer.source"),
  when: "file.text",
  component: late(async () => (await import("./view/CodeViewer")).CodeViewer),
});
viewers.register("download", {
  title: () => t("files.download"),
  when: "!file.text && !file.image",
  order: 100,
  component: late(async () => (await plainViewers()).DownloadViewer),
});

linkifiers.register("files", (mention, label) => {
  const file = mentionedFile(mention);
  return (
    file && (
      <Link class="file-link" to={fileUrl(mention.session.id, file.path, { line: file.line })}>
        {label}
      </Link>
    )
  );
});
