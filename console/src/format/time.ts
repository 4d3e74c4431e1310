export const CLOCK: Intl.DateTimeFormatOptions = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
export const DAY: Intl.DateTimeFormatOptions = { month: "short", day: "numeric" };

const clock = new Intl.DateTimeFormat(undefined, CLOCK);
const day = new Intl.DateTimeFormat(undefined, DAY);
const thisYear = new Intl.DateTimeFormat(undefined, { ...DAY, ...CLOCK });
const otherYear = new Intl.DateTimeFormat(undefined, { year: "numeric", ...DAY, ...CLOCK });
const weekday = new Intl.DateTimeFormat(undefined, { weekday: "short", ...DAY, ...CLOCK });
const whole = new Intl.DateTimeFormat(undefined, { dateStyle: "full", timeStyle: "long", hourCycle: "h23" });
const relative = new Intl.RelativeTimeFormat("en", { style: "short" });

export const VIEWER_ZONE = clock.resolvedOptions().timeZone;

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY_MILLIS = 24 * HOUR;

export function formatTime(time: string | number): string {
  const date = new Date(time);
  return (date.getFullYear() === new Date().getFullYear() ? thisYear : otherYear).format(date);
}

export function formatDay(time: string | number): string {
  return day.format(new Date(time));
}

export function formatClock(time: number): string {
  return clock.format(time);
}

export function formatWithWeekday(time: string): string {
  const date = new Date(time);
  return Math.abs(date.getTime() - Date.now()) < 180 * DAY_MILLIS ? weekday.format(date) : otherYear.format(date);
}

export function formatFullTime(time: string): string {
  return whole.format(new Date(time));
}

export function formatRelative(time: string, now: number): string {
  const ahead = Date.parse(time) - now;
  const distance = Math.abs(ahead);
  if (distance < MINUTE) {
    return ahead > 1000 ? relative.format(Math.round(ahead / 1000), "second") : "just now";
  }
  if (distance < 90 * MINUTE) {
    return relative.format(Math.round(ahead / MINUTE), "minute");
  }
  return distance < 36 * HOUR
    ? relative.format(Math.round(ahead / HOUR), "hour")
    : relative.format(Math.round(ahead / DAY_MILLIS), "day");
}

export function formatDuration(millis: number): string {
  const seconds = Math.round(millis / 1000);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (millis < 1000) {
    return `${Math.max(0, Math.round(millis))} ms`;
  }
  if (seconds < 60) {
    return `${millis < 10_000 ? (millis / 1000).toFixed(1) : seconds} s`;
  }
  if (minutes < 60) {
    return `${minutes} min ${seconds % 60} s`;
  }
  return hours < 48 ? `${hours} h ${minutes % 60} min` : `${Math.floor(hours / 24)} d ${hours % 24} h`;
}

/** Like formatDuration, without a part that is zero, for round durations such as those on an axis. */
export function formatRoundDuration(millis: number): string {
  return millis === 0
    ? "0"
    : formatDuration(millis)
        .replace(/\.0 s$/, " s")
        .replace(/ 0 \w+$/, "");
}

/** Gives only the time of day for a time that is today. */
export function formatNear(time: string | number): string {
  const date = new Date(time);
  return date.toDateString() === new Date().toDateString() ? clock.format(date) : formatTime(time);
}
