import { useEffect, useState } from "preact/hooks";
import type { Refused } from "../api/client";
import type { components } from "../api/schema";
import { t } from "../i18n";
import { ErrorText } from "../ui/action";
import "./branching.css";

type Restoration = components["schemas"]["Restoration"];

interface Preview {
  restoration?: Restoration;
  error?: string;
  /** Runs `act` for the files as they were shown. If they have changed meanwhile, it shows them anew. */
  agree<Result>(act: (expected: string | null) => Promise<Result>): Promise<Result>;
}

/** Loads what a restore would change, again whenever `key` changes. Without a key, no files are concerned. */
export function usePreview(key: number | undefined, load: () => Promise<Restoration>): Preview {
  const [loaded, setLoaded] = useState<{ key: number; restoration?: Restoration; error?: string }>();
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    if (key === undefined) return;
    let wanted = true;
    load().then(
      (restoration) => wanted && setLoaded({ key, restoration }),
      (error: Error) => wanted && setLoaded({ key, error: error.message }),
    );
    return () => {
      wanted = false;
      setLoaded(undefined);
    };
  }, [key, attempt]);
  const { restoration, error } = (loaded?.key === key && loaded) || {};
  const agree: Preview["agree"] = (act) =>
    act(restoration?.present ?? null).catch((refusal: Refused) => {
      if (refusal.code === "unconfirmed") setAttempt(attempt + 1);
      throw refusal;
    });
  return { restoration, error, agree };
}

export function FilePreview({ restoration, error }: Preview) {
  if (error) return <ErrorText error={error} />;
  if (!restoration) return <p class="muted">{t("rewind.comparing")}</p>;
  const { diff, left_alone } = restoration;
  return (
    <div class="restoration">
      <p>{diff.count ? t("rewind.changes", { count: diff.count }) : t("rewind.noChanges")}</p>
      {diff.count + left_alone.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
        <ul tabIndex={0} aria-label={t("rewind.files")}>
          {diff.files.map(({ path, status }) => (
            <li key={path} data-status={status}>
              <span>{t(status === "added" || status === "deleted" ? `rewind.${status}` : "rewind.modified")}</span>
              <code>{path}</code>
            </li>
          ))}
          {left_alone.map((path) => (
            <li key={path}>
              <span>{t("rewind.leftAlone")}</span>
              <code>{path}</code>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
