import type { ComponentChildren } from "preact";
import { t } from "../../i18n";
import { Callout } from "../../ui/Callout";
import { CopyButton } from "../../ui/CopyButton";
import type { OpenFile } from "./OpenFile";

/** What the person must know, or decide, before they go on with a file. */
export function Notices({ file }: { file: OpenFile }) {
  const [stored, setAside, error] = [file.stored.value, file.setAside.value[0], file.error.value];
  const discard = () => {
    file.setAside.value = file.setAside.value.slice(1);
  };
  return (
    <div role="status">
      {error && <Notice level="error" text={error} />}
      {stored?.text && !stored.format && <Notice level="info" text={t("files.notUtf8")} />}
      {file.conflict.value && (
        <Notice level="warning" text={t("files.conflict")}>
          <Choice label={t("files.reload")} choose={() => file.reload()} />
          <Choice label={t("files.overwrite")} choose={() => file.save({ overwrite: true })} />
        </Notice>
      )}
      {setAside && (
        <Notice level="info" text={t("files.setAside")}>
          {stored?.format && <Choice label={t("files.restore")} choose={() => file.restore()} />}
          <CopyButton text={() => setAside.toString()} />
          <Choice label={t("files.discard")} choose={discard} />
        </Notice>
      )}
    </div>
  );
}

function Notice({ children, ...callout }: Parameters<typeof Callout>[0] & { children?: ComponentChildren }) {
  return (
    <div class="file-notice" data-level={callout.level}>
      <Callout {...callout} />
      {children && <div class="file-choices">{children}</div>}
    </div>
  );
}

function Choice({ label, choose }: { label: string; choose(): unknown }) {
  return (
    <button type="button" class="button small" onClick={choose}>
      {label}
    </button>
  );
}
