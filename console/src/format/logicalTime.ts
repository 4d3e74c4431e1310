import { CLOCK, DAY } from "./time";

const formats = new Map<string, Intl.DateTimeFormat>();

/**
 * Formats a logical time in its own zone, since its date names the data that a run is for. The zone is named if the
 * viewer's clock would show another time.
 */
export function formatLogicalTime(time: string, zone: string | undefined): string {
  const date = new Date(time);
  const options = { ...DAY, ...CLOCK, ...yearIfOther(date, zone) };
  const isForeign = formatIn(zone, options, date) !== formatIn(undefined, options, date);
  return formatIn(zone, isForeign ? { ...options, timeZoneName: "short" } : options, date);
}

export function formatLogicalDay(time: string, zone: string | undefined): string {
  return formatIn(zone, DAY, new Date(time));
}

export function formatLogicalClock(time: string, zone: string | undefined): string {
  return formatIn(zone, CLOCK, new Date(time));
}

/** Formats a date such as 2026-03-02, which is in no zone. */
export function formatDate(date: string, options: Intl.DateTimeFormatOptions = { ...DAY, year: "numeric" }): string {
  return formatIn("UTC", options, new Date(`${date}T00:00Z`));
}

function yearIfOther(date: Date, zone: string | undefined): Intl.DateTimeFormatOptions {
  const year = { year: "numeric" } as const;
  return formatIn(zone, year, date) === formatIn(zone, year, new Date()) ? {} : year;
}

function formatIn(zone: string | undefined, options: Intl.DateTimeFormatOptions, date: Date): string {
  const key = JSON.stringify([zone, options]);
  const format = formats.get(key) ?? createFormat(zone, options);
  formats.set(key, format);
  return format.format(date);
}

/** Java also writes zones as Z or as GMT+01:00. One that the browser does not know is shown as UTC, and says so. */
function createFormat(zone: string | undefined, options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat {
  try {
    const timeZone = zone?.replace(/^(Z|UT)$/, "UTC").replace(/^(UTC|UT|GMT)(?=[+-])/, "");
    return new Intl.DateTimeFormat(undefined, { ...options, timeZone });
  } catch {
    return new Intl.DateTimeFormat(undefined, { ...options, timeZone: "UTC", timeZoneName: "short" });
  }
}
