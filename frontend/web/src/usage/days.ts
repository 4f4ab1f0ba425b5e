export const PERIODS = ["today", "week", "days30", "month", "lastMonth", "all"] as const;
export type Period = (typeof PERIODS)[number];

/** In the browser's time zone. `until` is not included. */
export function bounds(period: Period, now: Date): { since?: number; until?: number } {
  const [year, month, day] = [now.getFullYear(), now.getMonth(), now.getDate()];
  const midnight = (month: number, day: number) => new Date(year, month, day).getTime();
  return {
    today: { since: midnight(month, day) },
    week: { since: midnight(month, day - 6) },
    days30: { since: midnight(month, day - 29) },
    month: { since: midnight(month, 1) },
    lastMonth: { since: midnight(month - 1, 1), until: midnight(month, 1) },
    all: {},
  }[period];
}

export function midnightOf(day: string): number {
  return new Date(`${day}T00:00`).getTime();
}

/** The start of each day from `since`, which is one, to before `until`. */
export function midnights(since: number, until: number): number[] {
  const first = new Date(since);
  const found = [];
  for (let time = since; time < until; ) {
    found.push(time);
    time = new Date(first.getFullYear(), first.getMonth(), first.getDate() + found.length).getTime();
  }
  return found;
}
