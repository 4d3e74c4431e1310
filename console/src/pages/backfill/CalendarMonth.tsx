import type { JSX } from "preact";
import type { CalendarDay } from "../../api/types";
import { formatDate } from "../../format/logicalTime";
import type { DayState } from "../../model/calendar";
import { DAY_STATES, datesOf, stateOf } from "../../model/calendar";

export const DAY_WORDS: Record<DayState, string> = {
  failed: "failed",
  missing: "missing",
  inProgress: "in progress",
  done: "done",
  unscheduled: "not scheduled",
};

/** A week that starts on a Monday. */
const WEEK = datesOf("2024-01").slice(0, 7);

interface Props {
  month: string;
  days: CalendarDay[];
  selected: CalendarDay[];
  tabStop: string | undefined;
  onSelect: (date: string, isExtending: boolean) => void;
}

export function CalendarMonth({ month, days, selected, tabStop, onSelect }: Props): JSX.Element {
  const firstColumn = new Date(`${month}-01T00:00Z`).getUTCDay() || 7;
  return (
    <div class="month">
      <h3>{formatDate(`${month}-01`, { month: "long", year: "numeric" })}</h3>
      {WEEK.map((date) => (
        <small key={date} aria-hidden="true">
          {formatDate(date, { weekday: "narrow" })}
        </small>
      ))}
      {datesOf(month).map((date, position) => {
        const day = days.find((each) => each.date === date);
        const style = position === 0 ? { gridColumn: firstColumn } : undefined;
        const label = day && `${formatDate(date)}: ${describeDays([day])}`;
        return day ? (
          <button
            key={date}
            type="button"
            class={`day ${stateOf(day)}`}
            style={style}
            title={label}
            aria-label={label}
            aria-pressed={selected.includes(day)}
            tabIndex={date === tabStop ? 0 : -1}
            onMouseDown={(event) => event.button === 0 && onSelect(date, event.shiftKey)}
            onMouseEnter={(event) => event.buttons === 1 && onSelect(date, true)}
            // A click from the keyboard has no mouse event before it.
            onClick={(event) => event.detail === 0 && onSelect(date, event.shiftKey)}
          >
            {position + 1}
          </button>
        ) : (
          <span key={date} class="day" style={style}>
            {position + 1}
          </span>
        );
      })}
    </div>
  );
}

/** Counts the ticks of some days by state. */
export function describeDays(days: CalendarDay[]): string {
  return DAY_STATES.map((state) => ({ state, count: days.reduce((sum, day) => sum + day[state], 0) }))
    .flatMap(({ state, count }) => (count > 0 ? `${count.toLocaleString()} ${DAY_WORDS[state]}` : []))
    .join(", ");
}
