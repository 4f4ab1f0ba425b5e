import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import type { Session } from "../api/types";
import { Steps } from "../chat/items/Plan";
import { t } from "../i18n";
import { open, paths } from "../router";
import { ErrorText, useAction } from "../ui/action";
import { Confirm } from "../ui/Confirm";
import { Fold } from "../ui/Fold";
import { Link } from "../ui/Link";
import { Diffs, Output } from "../ui/Output";
import { showOverlay } from "../ui/overlays";
import { paneUrl } from "../workspace/panes";
import { type Keeper, type Kept, useLoaded } from "./api";

type Terminals = Keeper["services"][number]["terminals"];

const NAMED_FILES = 20;

export function Conversation({ session, terminals }: { session: Session; terminals: Terminals }) {
  const params = ofSession(session.id);
  const [changes, setChanges] = useState(0);
  const read = () => reply(api.GET("/api/v1/sessions/{session}/keeper", { params }));
  const { value: kept, error } = useLoaded(read, [session.id, session.updated, changes]);
  const action = useAction();
  if (!kept) return error ? <ErrorText error={error} /> : <p class="muted">{t("keeper.waiting")}</p>;
  const { prompts, staged, children, todos, questions } = kept;
  const firstReverted = staged ? prompts.findIndex(({ id }) => id === staged.prompt) : prompts.length;
  const terminalUrl = (terminal: string) => paneUrl("keptTerminal", { host: session.host, terminal });

  function confirm(verb: "revert" | "unrevert", files: string[], act: () => Promise<Kept>) {
    const names = [...new Set(files)].map((file) => file.replace(`${session.cwd}/`, ""));
    const named = names.slice(0, NAMED_FILES).join(", ") + (names.length > NAMED_FILES ? ", …" : "");
    const effect = names.length ? t("keeper.changesFiles", { files: named }) : t("keeper.changesNothing");
    showOverlay((close) => (
      <Confirm
        title={t(`keeper.${verb}`)}
        help={`${t(`keeper.${verb}Help`)} ${effect}`}
        verb={t(`keeper.${verb}`)}
        act={() => act().then(() => setChanges(changes + 1))}
        onClose={close}
      />
    ));
  }

  function revert(before: string, index: number) {
    const files = prompts.slice(index).flatMap((prompt) => prompt.files);
    const body = { before, confirmed: true };
    confirm("revert", files, () => reply(api.POST("/api/v1/sessions/{session}/keeper/revert", { params, body })));
  }

  function unrevert() {
    const files = staged?.diffs.map(({ path }) => path) ?? [];
    const body = { confirmed: true };
    confirm("unrevert", files, () => reply(api.POST("/api/v1/sessions/{session}/keeper/unrevert", { params, body })));
  }

  async function fork(before: string | null) {
    const forked = await reply(api.POST("/api/v1/sessions/{session}/keeper/fork", { params, body: { before } }));
    open(paths.session(forked.id));
  }

  async function openTerminal() {
    open(terminalUrl((await reply(api.POST("/api/v1/sessions/{session}/keeper/terminals", { params }))).id));
  }

  const button = (label: string, onClick: () => unknown) => (
    <button type="button" class="button" disabled={action.busy} onClick={onClick}>
      {label}
    </button>
  );

  return (
    <>
      <div class="button-row">
        {button(t("keeper.fork"), () => action.run(() => fork(null)))}
        {button(t("keeper.newTerminal"), () => action.run(openTerminal))}
      </div>
      <ErrorText error={action.error ?? error} />
      {staged && (
        <Section title={t("keeper.staged")}>
          <p class="muted">{t("keeper.stagedHelp")}</p>
          <Diffs diffs={staged.diffs} />
          <div class="button-row">{button(t("keeper.unrevert"), unrevert)}</div>
        </Section>
      )}
      <Section title={t("keeper.prompts")}>
        {prompts.map(({ id, text }, index) => (
          <Fold
            key={id}
            icon="send"
            label={`${index + 1}`}
            detail={text}
            aside={index >= firstReverted && <span class="tag">{t("keeper.reverted")}</span>}
          >
            {() => (
              <>
                <PromptDiffs session={session.id} prompt={id} />
                <div class="button-row">
                  {!staged && button(t("keeper.revertHere"), () => revert(id, index))}
                  {index > 0 && button(t("keeper.forkHere"), () => action.run(() => fork(id)))}
                </div>
              </>
            )}
          </Fold>
        ))}
      </Section>
      {questions.length > 0 && (
        <Section title={t("keeper.questions")}>
          {questions.map(({ text, options }, index) => (
            <p key={index}>
              {text} <span class="muted">{options.join(" · ")}</span>
            </p>
          ))}
        </Section>
      )}
      {todos.length > 0 && (
        <Section title={t("keeper.todos")}>
          <Steps steps={todos} />
        </Section>
      )}
      {children.length > 0 && (
        <Section title={t("keeper.children")}>
          {children.map(({ conversation, title }) => (
            <p key={conversation}>{title}</p>
          ))}
        </Section>
      )}
      {terminals.length > 0 && (
        <Section title={t("keeper.terminals")}>
          {terminals.map(({ id, title }) => (
            <Link key={id} class="text-button" to={terminalUrl(id)}>
              {title}
            </Link>
          ))}
        </Section>
      )}
      <Fold icon="settings" label={t("keeper.configuration")}>
        {() => <Configuration session={session.id} />}
      </Fold>
    </>
  );
}

function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

function PromptDiffs({ session, prompt }: { session: string; prompt: string }) {
  const params = { ...ofSession(session), query: { prompt } };
  const { value, error } = useLoaded(() => reply(api.GET("/api/v1/sessions/{session}/keeper/diffs", { params })), []);
  if (!value) return <ErrorText error={error} />;
  return value.length ? <Diffs diffs={value} /> : <p class="muted">{t("keeper.noDiffs")}</p>;
}

function Configuration({ session }: { session: string }) {
  const params = ofSession(session);
  const read = () => reply(api.GET("/api/v1/sessions/{session}/keeper/configuration", { params }));
  const { value, error } = useLoaded(read, []);
  return value ? <Output text={JSON.stringify(value, null, 2)} /> : <ErrorText error={error} />;
}
