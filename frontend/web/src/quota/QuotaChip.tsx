import { t } from "../i18n";
import { percent } from "../i18n/format";
import type { ChipProps } from "../status/StatusBar";
import { Link } from "../ui/Link";
import { HIGH, quotas, useFreshQuotas } from "./quotas";

const REFRESH_MS = 20_000;

/** The fullest window of the session's account, if any is known. */
export function QuotaChip({ session: { harness, host, account, state, quota_wait } }: ChipProps) {
  useFreshQuotas(REFRESH_MS, [state, quota_wait?.at]);
  const room = quotas.value?.find(
    (each) => each.harness === harness && each.account === account && (each.host ?? host) === host,
  )?.room;
  if (room === undefined || room === null) return null;
  return (
    <>
      <meter value={1 - room} high={HIGH} optimum={0} aria-label={t("quota.title")} />
      <Link class="text-button" to="quota">
        {room ? t("quota.chip", { used: percent(1 - room) }) : t("quota.none")}
      </Link>
    </>
  );
}
