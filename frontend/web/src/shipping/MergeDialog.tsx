import { api, ofSession, reply } from "../api/client";
import { t } from "../i18n";
import { type DialogProps, LeftBehind, Shell } from "./Shell";

export function MergeDialog(props: DialogProps) {
  const params = ofSession(props.session.id);
  const folder = props.session.worktree?.repository ?? "";
  return (
    <Shell
      {...props}
      title={t("ship.merge")}
      confirm={() => t("ship.merge")}
      isReady={({ branch, merge_into }) => !!branch && !!merge_into}
      run={({ merge_into: into }) =>
        reply(api.POST("/api/v1/sessions/{session}/git/merge", { params, body: { into } }))
      }
    >
      {(checkout) =>
        checkout.branch && checkout.merge_into ? (
          <>
            <p>{t("ship.mergeHelp", { branch: checkout.branch, into: checkout.merge_into, folder })}</p>
            <p class="muted">{t("ship.mergeSafe")}</p>
            <LeftBehind checkout={checkout} />
          </>
        ) : (
          <p>{t("ship.noBranch", { folder: checkout.branch ? folder : checkout.top })}</p>
        )
      }
    </Shell>
  );
}
