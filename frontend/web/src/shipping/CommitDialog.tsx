import { useState } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import { t } from "../i18n";
import { Check, type Checkout, type DialogProps, Shell, TextField } from "./Shell";

/** The files are sent by name, so one that appears after they were listed is not committed. */
export function CommitDialog(props: DialogProps) {
  const [message, setMessage] = useState("");
  const [omitted, setOmitted] = useState<readonly string[]>([]);
  const isOmitted = new Set(omitted);
  const all = ({ files }: Checkout) => files.map(({ path }) => path);
  const chosen = (checkout: Checkout) => all(checkout).filter((path) => !isOmitted.has(path));
  const params = ofSession(props.session.id);
  return (
    <Shell
      {...props}
      title={t("ship.commit")}
      confirm={(checkout) => t("ship.commitFiles", { count: chosen(checkout).length })}
      isReady={(checkout) => !!message.trim() && chosen(checkout).length > 0}
      run={(checkout) =>
        reply(api.POST("/api/v1/sessions/{session}/git/commit", { params, body: { message, files: chosen(checkout) } }))
      }
    >
      {(checkout) =>
        checkout.file_count === 0 ? (
          <p>{t("ship.clean")}</p>
        ) : (
          <>
            <p class="muted">{t("ship.commitHelp", { branch: checkout.branch ?? "HEAD" })}</p>
            <TextField label={t("ship.message")} rows={3} value={message} onChange={setMessage} />
            <div>
              <Check checked={omitted.length === 0} onChange={(on) => setOmitted(on ? [] : all(checkout))}>
                <span class="field-label">{t("ship.allFiles")}</span>
              </Check>
              <div class="ship-files">
                {checkout.files.map(({ path, change }) => (
                  <Check
                    key={path}
                    checked={!isOmitted.has(path)}
                    onChange={(on) => setOmitted(on ? omitted.filter((other) => other !== path) : [...omitted, path])}
                  >
                    <code>{path}</code>
                    <span class="muted">{t(`ship.${change}`)}</span>
                  </Check>
                ))}
              </div>
            </div>
            {checkout.file_count > checkout.files.length && (
              <p class="footnote">{t("ship.leftBehind", { count: checkout.file_count - checkout.files.length })}</p>
            )}
          </>
        )
      }
    </Shell>
  );
}
