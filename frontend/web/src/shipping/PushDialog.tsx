import { useState } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import { t } from "../i18n";
import { Check, type DialogProps, LeftBehind, Shell, TextField } from "./Shell";

export function PushDialog(props: DialogProps) {
  const [proposes, setProposes] = useState(false);
  const [request, setRequest] = useState({ title: "", body: "", base: "", draft: false });
  const change = (field: keyof typeof request) => (value: string | boolean) =>
    setRequest({ ...request, [field]: value });
  const params = ofSession(props.session.id);
  const body = { pull_request: proposes ? request : null };
  return (
    <Shell
      {...props}
      title={t("ship.push")}
      confirm={() => t(proposes ? "ship.pushAndOpen" : "ship.push")}
      isReady={({ branch, remote }) => !!branch && !!remote}
      run={() => reply(api.POST("/api/v1/sessions/{session}/git/push", { params, body }))}
    >
      {(checkout) => {
        const { branch, remote, top } = checkout;
        if (!branch) return <p>{t("ship.noBranch", { folder: top })}</p>;
        if (!remote) return <p>{t("ship.noRemote")}</p>;
        return (
          <>
            <p>{t("ship.pushHelp", { branch, remote })}</p>
            <LeftBehind checkout={checkout} />
            <Check checked={proposes} onChange={setProposes}>
              {t("ship.propose")}
            </Check>
            {proposes && (
              <>
                <p class="muted">{t("ship.proposeHelp")}</p>
                <TextField label={t("ship.title")} value={request.title} onChange={change("title")} />
                <TextField label={t("ship.body")} rows={3} value={request.body} onChange={change("body")} />
                <TextField label={t("ship.base")} value={request.base} onChange={change("base")} />
                <Check checked={request.draft} onChange={change("draft")}>
                  {t("ship.draft")}
                </Check>
              </>
            )}
          </>
        );
      }}
    </Shell>
  );
}
