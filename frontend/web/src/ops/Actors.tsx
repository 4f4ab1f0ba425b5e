import { useState } from "preact/hooks";
import type { ActorReport } from "../api/types";
import { t } from "../i18n";
import { Icon } from "../ui/Icon";
import { SearchField } from "../ui/SearchField";
import { Select } from "../ui/Select";
import { ActorDialog } from "./ActorDialog";
import { Progress, Unanswered, usePaged } from "./controls";
import { actorFigures, levelOf, standing } from "./figures";
import { moveTo, type Place, titleAt } from "./place";
import { Table } from "./Table";
import { arranged, ORDERS, type Order } from "./tree";
import { useTree } from "./useTree";

const PAGE_HOSTS = 6;
const PAGE_ACTORS = 25;

export function Actors({ host, actor }: Place) {
  const polled = useTree(host);
  const [filter, setFilter] = useState("");
  const [order, setOrder] = useState<Order>("trouble");
  const words = filter.toLowerCase().match(/\S+/g) ?? [];
  const found = arranged(polled.value ?? [], (actor) => words.length === 0 || matches(actor, words), order);
  const [branches, more] = usePaged(found, PAGE_HOSTS);
  return (
    <>
      <div class="ops-tools">
        <SearchField label={t("ops.filterActors")} value={filter} set={setFilter} />
        <Select
          label={t("ops.order")}
          value={order}
          set={setOrder}
          options={(Object.keys(ORDERS) as Order[]).map((name) => [name, t(`ops.by.${name}`)])}
        />
      </div>
      <Progress {...polled} />
      <Unanswered hosts={polled.value ?? []} />
      {branches.map((branch) => (
        <Branch key={branch.host} {...branch} inspect={(actor) => moveTo({ host, actor })} />
      ))}
      {more}
      {polled.value && filter && found.length === 0 && <p class="ops-empty muted">{t("ops.noMatch")}</p>}
      {actor && <ActorDialog key={actor} address={actor} onClose={() => moveTo({ host })} />}
    </>
  );
}

function matches(actor: ActorReport, words: string[]): boolean {
  const { address, in_hand, last_failure } = actor;
  const text = [address, titleAt(address), standing(actor), in_hand, last_failure].join(" ").toLowerCase();
  return words.every((word) => text.includes(word));
}

/** A host's supervisor, with the actors under it. */
function Branch({ host, actors, inspect }: { host: string; actors: ActorReport[]; inspect(address: string): void }) {
  const troubled = actors.filter(({ trouble }) => trouble).length;
  const name = ({ address, last_failure }: ActorReport) => (
    <>
      <div class="ops-name">
        <button type="button" class="text-button" onClick={() => inspect(address)}>
          {address.slice(host.length + 1)}
        </button>
        <span class="muted ellipsis">{titleAt(address)}</span>
      </div>
      {last_failure && <p class="ops-failure">{last_failure}</p>}
    </>
  );
  return (
    <details class="fold ops-branch" data-host={host} open>
      <summary>
        <Icon name="chevron" />
        <strong class="ellipsis">{host}</strong>
        {t("ops.actorCount", { count: actors.length })}
        {troubled > 0 && <span class="ops-failure">{t("ops.troubled", { count: troubled })}</span>}
      </summary>
      <Table
        label={host}
        rows={actors}
        page={PAGE_ACTORS}
        id={({ address }) => address}
        level={levelOf}
        columns={[{ title: t("ops.actor"), look: "main", cell: name }, ...actorFigures()]}
      />
    </details>
  );
}
