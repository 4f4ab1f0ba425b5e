import { api, ofSession, reply } from "../api/client";
import type { Mode, Session } from "../api/types";
import { t } from "../i18n";
import { open, paths } from "../router";

export async function resume({ id }: Session, mode: Mode): Promise<void> {
  await reply(api.POST("/api/v1/sessions/{session}/resume", { params: ofSession(id), body: { mode } }));
  open(paths.session(id));
}

/** The host's shell is whichever of its harnesses is nothing but a terminal. */
export async function newShell({ host, cwd }: Session): Promise<void> {
  const harnesses = await reply(api.GET("/api/v1/harnesses", { params: { query: { host } } }));
  const shell = harnesses.find(({ modes }) => !modes.includes("chat"));
  if (!shell) throw new Error(t("terminal.noShell", { host }));
  const unchosen = {
    id: null,
    prompt: null,
    model: null,
    title: null,
    account: null,
    mode: null,
    labels: [],
    worktree: false,
  };
  const { id } = await reply(
    api.POST("/api/v1/sessions", { body: { ...unchosen, settings: {}, harness: shell.id, host, cwd } }),
  );
  open(paths.session(id), { beside: true });
}
