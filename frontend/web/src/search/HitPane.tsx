/** The part of a conversation around one item. It holds nothing else, however much follows. */
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { api, ofSession, reply } from "../api/client";
import type { Page, Session } from "../api/types";
import { arrange } from "../chat/arrange";
import { ChatPlace } from "../chat/linkifiers";
import { Rows } from "../chat/Rows";
import { t } from "../i18n";
import { paths } from "../router";
import { ErrorText, useAction } from "../ui/action";
import { Callout } from "../ui/Callout";
import { OpenFolds } from "../ui/Fold";
import { Link } from "../ui/Link";
import { SessionFolder } from "../ui/paths";
import { Pane } from "../views/Pane";
import { heading } from "../views/SessionView";
import { reveal } from "./reveal";
import "./search.css";

const PAGE_ITEMS = 30;

interface Props {
  session: string;
  item: string;
  /** The texts to highlight, a line each. */
  marks?: string;
}

interface Stretch {
  session: Session;
  earlier: Page;
  later: Page;
}

export function HitPane(props: Props) {
  return <Around key={JSON.stringify(props)} {...props} />;
}

function Around({ session: id, item, marks = "" }: Props) {
  const at = Number(item);
  const [stretch, setStretch] = useState<Stretch>();
  const loading = useAction();
  const viewport = useRef<HTMLElement>(null);
  const target = useRef<HTMLDivElement>(null);
  /** From the top of the view to the end of the content, while earlier items come in above. */
  const below = useRef(0);
  const opened = useMemo(() => new Set([item]), []);

  const read = (from: { before?: number; after?: number }) =>
    reply(
      api.GET("/api/v1/sessions/{session}/items", {
        params: { ...ofSession(id), query: { ...from, limit: PAGE_ITEMS } },
      }),
    );

  useEffect(() => {
    void loading.run(async () => {
      const described = reply(api.GET("/api/v1/sessions/{session}", { params: ofSession(id) }));
      const [session, earlier, later] = await Promise.all([described, read({ before: at }), read({ after: at - 1 })]);
      setStretch({ session, earlier, later });
    });
  }, []);
  useEffect(() => (target.current ? reveal(target.current, marks.split("\n")) : undefined), [stretch?.session]);
  useLayoutEffect(() => {
    viewport.current?.scrollTo(0, below.current && viewport.current.scrollHeight - below.current);
  }, [stretch?.earlier]);

  if (!stretch) {
    return (
      <Pane title={t(loading.error ? "missing.session" : "app.loading")}>
        <div class="search">
          <div class="column">
            <ErrorText error={loading.error} />
          </div>
        </div>
      </Pane>
    );
  }
  const { session, earlier, later } = stretch;
  const hit = later.items.find((each) => each.id === at);

  async function showEarlier() {
    const page = await read({ before: earlier.items[0]?.id });
    below.current = viewport.current ? viewport.current.scrollHeight - viewport.current.scrollTop : 0;
    setStretch({ session, later, earlier: { ...page, items: [...page.items, ...earlier.items] } });
  }

  async function showLater() {
    const page = await read({ after: later.items.at(-1)?.id });
    setStretch({ session, earlier, later: { ...page, items: [...later.items, ...page.items] } });
  }

  const further = (label: string, load: () => Promise<void>) => (
    <div class="chat-earlier">
      <button type="button" class="button quiet small" onClick={() => loading.run(load)}>
        {label}
      </button>
      <ErrorText error={loading.error} />
    </div>
  );
  return (
    <Pane
      {...heading(session)}
      actions={
        <Link to={paths.session(session.id)} class="button">
          {t("search.openSession")}
        </Link>
      }
    >
      <div class="chat">
        <section ref={viewport} class="chat-viewport" aria-label={t("chat.label")}>
          <div class="column">
            {earlier.more && further(t("chat.earlier"), showEarlier)}
            <SessionFolder.Provider value={session.cwd}>
              <ChatPlace.Provider value={session}>
                <OpenFolds.Provider value={opened}>
                  <Rows rows={arrange(earlier.items)} session={session.id} outermost />
                  <div ref={target} class="search-target" tabIndex={-1}>
                    {hit ? (
                      <Rows rows={arrange([hit])} session={session.id} outermost />
                    ) : (
                      <Callout level="info" text={t("search.gone")} />
                    )}
                  </div>
                  <Rows rows={arrange(later.items.filter((each) => each !== hit))} session={session.id} outermost />
                </OpenFolds.Provider>
              </ChatPlace.Provider>
            </SessionFolder.Provider>
            {later.more && further(t("search.later"), showLater)}
          </div>
        </section>
      </div>
    </Pane>
  );
}
