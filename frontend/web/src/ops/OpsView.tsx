import { t } from "../i18n";
import { hosts, useFreshHosts } from "../state/hosts";
import { Select } from "../ui/Select";
import { Pane } from "../views/Pane";
import { Actors } from "./Actors";
import { Letters } from "./Letters";
import { Audit, Log } from "./Logs";
import { moveTo, type Place } from "./place";
import { Resources } from "./Resources";
import { Tap } from "./Tap";
import "./ops.css";

const HOSTS_MS = 10_000;
const SECTIONS = { actors: Actors, tap: Tap, letters: Letters, resources: Resources, audit: Audit, log: Log };
const NAMES = Object.keys(SECTIONS) as (keyof typeof SECTIONS)[];

export function OpsView(place: Place) {
  useFreshHosts(HOSTS_MS);
  const section = NAMES.find((name) => name === place.section) ?? "actors";
  const Section = SECTIONS[section];
  const options = hosts.value.map(({ name }) => [name, name] as const);
  return (
    <Pane
      title={t("ops.title")}
      actions={
        options.length > 1 && (
          <div class="ops-host">
            <Select
              label={t("new.host")}
              value={place.host ?? ""}
              options={[["", t("ops.allHosts")], ...options]}
              set={(host) => moveTo({ section, host: host || undefined })}
            />
          </div>
        )
      }
    >
      <nav class="ops-sections" aria-label={t("ops.title")}>
        {NAMES.map((name) => (
          <button
            key={name}
            type="button"
            class="button quiet small"
            aria-current={name === section}
            onClick={() => moveTo({ section: name, host: place.host })}
          >
            {t(`ops.${name}`)}
          </button>
        ))}
      </nav>
      <section key={section} class="ops" aria-label={t(`ops.${section}`)}>
        <Section {...place} />
      </section>
    </Pane>
  );
}
