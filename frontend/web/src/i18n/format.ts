import { locale, t } from ".";

const [SECOND, MINUTE, HOUR, DAY] = [1_000, 60_000, 3_600_000, 86_400_000];

export const compact = new Intl.NumberFormat(locale, { notation: "compact", maximumFractionDigits: 1 }).format;
export const percent = new Intl.NumberFormat(locale, { style: "percent" }).format;
export const tenths = new Intl.NumberFormat(locale, { maximumFractionDigits: 1 }).format;
export const timeOfDay = new Intl.DateTimeFormat(locale, { timeStyle: "short" }).format;

export function gibibytes(mebibytes: number): string {
  return tenths(mebibytes / 1024);
}

export function milliseconds(ms: number): string {
  return measure(ms, "millisecond", ms < 10 ? 1 : 0);
}

export function dollars(amount: number): string {
  return amount.toLocaleString(locale, {
    style: "currency",
    currency: "USD",
    maximumFractionDigits: amount < 0.1 ? 4 : 2,
  });
}

export function duration(ms: number): string {
  if (ms < MINUTE) return measure(ms / SECOND, "second", ms < 10 * SECOND ? 1 : 0);
  if (ms < HOUR)
    return `${measure(Math.floor(ms / MINUTE), "minute")} ${measure(Math.floor((ms % MINUTE) / SECOND), "second")}`;
  return `${measure(Math.floor(ms / HOUR), "hour")} ${measure(Math.floor((ms % HOUR) / MINUTE), "minute")}`;
}

export function age(ms: number): string {
  if (ms < MINUTE) return t("app.now");
  if (ms < HOUR) return measure(Math.floor(ms / MINUTE), "minute");
  return ms < DAY ? measure(Math.floor(ms / HOUR), "hour") : measure(Math.floor(ms / DAY), "day");
}

export function lastSeen(moment: number | null, now: number): string {
  if (moment === null) return t("seen.never");
  return now - moment < MINUTE ? t("seen.now") : t("seen.ago", { age: age(now - moment) });
}

function measure(amount: number, unit: string, maximumFractionDigits = 0): string {
  return amount.toLocaleString(locale, { style: "unit", unit, unitDisplay: "narrow", maximumFractionDigits });
}
