import { useEffect, useState } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import type { components } from "../api/schema";
import type { Session } from "../api/types";
import { t } from "../i18n";
import { ErrorText, useAction } from "../ui/action";
import { Dialog, DialogActions } from "../ui/Dialog";
import { FilePreview, usePreview } from "./FilePreview";
import { handBack } from "./prompts";

type Point = components["schemas"]["RewindPoint"];

const SCOPES = ["conversation", "both", "files"] as const;

export function RewindDialog({ session, turn, onClose }: { session: Session; turn: number; onClose(): void }) {
  const params = ofSession(session.id);
  const [points, setPoints] = useState<Point[]>();
  const [chosenTurn, setTurn] = useState(turn);
  const [chosenScope, setScope] = useState<(typeof SCOPES)[number]>("conversation");
  const action = useAction();
  const loadPoints = async () => setPoints(await reply(api.GET("/api/v1/sessions/{session}/rewind", { params })));
  useEffect(() => void action.run(loadPoints), []);

  const point = points?.find((each) => each.turn === chosenTurn) ?? points?.at(-1);
  const scope = point?.conversation_refusal ? "files" : chosenScope;
  const [conversation, files] = [scope !== "files", scope !== "conversation"];
  const query = { turn: point?.turn ?? turn };
  const preview = usePreview(files ? point?.turn : undefined, () =>
    reply(api.GET("/api/v1/sessions/{session}/rewind/files", { params: { ...params, query } })),
  );

  async function rewind(expected: string | null) {
    const body = { ...query, conversation, files, expected };
    handBack(await reply(api.POST("/api/v1/sessions/{session}/rewind", { params, body })));
    onClose();
  }

  return (
    <Dialog title={t("rewind.title")} onClose={onClose}>
      {points && !point && <p class="muted">{t("rewind.notEnded")}</p>}
      {points && point && (
        <>
          <label class="field rewind-turn">
            <span class="field-label">{t("rewind.before")}</span>
            <select class="input" value={point.turn} onChange={(event) => setTurn(Number(event.currentTarget.value))}>
              {points.map((each) => (
                <option key={each.turn} value={each.turn}>
                  {each.prompt
                    ? t("rewind.turn", { turn: each.turn, prompt: each.prompt.slice(0, 60) })
                    : t("changes.turn", { number: each.turn })}
                </option>
              ))}
            </select>
          </label>
          <div class="rewind-scopes" role="radiogroup" aria-label={t("rewind.scope")}>
            {(point.conversation_refusal ? (["files"] as const) : SCOPES).map((each) => (
              <label key={each} class="option">
                <input type="radio" name="scope" checked={scope === each} onChange={() => setScope(each)} />
                {t(`rewind.scope.${each}`)}
              </label>
            ))}
          </div>
          {point.conversation_refusal && <p class="muted">{point.conversation_refusal}</p>}
          {files && <FilePreview {...preview} />}
          <p class="footnote">{t(files ? "rewind.filesHelp" : "rewind.conversationHelp")}</p>
        </>
      )}
      <ErrorText error={action.error} />
      <DialogActions close={t("app.cancel")}>
        <button
          type="button"
          class="button primary"
          disabled={!point || action.busy || (files && !preview.restoration)}
          onClick={() => action.run(() => preview.agree(rewind))}
        >
          {t("rewind.title")}
        </button>
      </DialogActions>
    </Dialog>
  );
}
