import { date, timeOfDay } from "../i18n/format";

/** The time of day, with its date unless that is today. */
export function moment(time: number): string {
  return date(time) === date(Date.now()) ? timeOfDay(time) : `${date(time)} ${timeOfDay(time)}`;
}
