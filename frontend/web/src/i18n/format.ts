import { locale, t } from ".";

const [SECOND, MINUTE, HOUR, DAY] = [1_000, 60_000, 3_600_000, 86_400_000];
const measures: Record<string, (amount: number) => string> = {};

export const compact = localized(Intl.NumberFormat, { notation: "compact", maximumFractionDigits: 1 });
export const percent = localized(Intl.NumberFormat, { style: "percent" });
export const tenths = localized(Intl.NumberFormat, { maximumFractionDigits: 1 });
export const timeOfDay = localized(Intl.DateTimeFormat, { timeStyle: "short" });
export const exactTime = localized(Intl.DateTimeFormat, { timeStyle: "medium" });
export const preciseTime = localized(Intl.DateTimeFormat, {
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  fractionalSecondDigits: 3,
  hourCycle: "h23",
});
export const date = localized(Intl.DateTimeFormat, { dateStyle: "medium" });
export const dateAndTime = localized(Intl.DateTimeFormat, { dateStyle: "short", timeStyle: "medium" });

export function gibibytes(mebibytes: number): string {
  return tenths(mebibytes / 1024);
}

export function fileSize(bytes: number): string {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), units.length - 1);
  return `${tenths(bytes / 1024 ** power)} ${units[power]}`;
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
  const key = `${unit} ${maximumFractionDigits}`;
  measures[key] ??= localized(Intl.NumberFormat, { style: "unit", unit, unitDisplay: "narrow", maximumFractionDigits });
  return measures[key](amount);
}

/** A formatter is slow to make, so it is kept until the language changes. */
function localized<Options>(
  Formatter: new (locale: string, options: Options) => { format(value: number): string },
  options: NoInfer<Options>,
): (value: number) => string {
  let made = { locale, formatter: new Formatter(locale, options) };
  return (value) => {
    if (made.locale !== locale) made = { locale, formatter: new Formatter(locale, options) };
    return made.formatter.format(value);
  };
}
