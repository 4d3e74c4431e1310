import type { JSX } from "preact";
import { useList } from "../../api/resource";
import type { FlowName, Schedule } from "../../api/types";
import { formatDate } from "../../format/logicalTime";
import { formatPairs } from "../../format/text";
import { formatWithWeekday } from "../../format/time";
import { asTyped, describePause, describeTiming } from "../../format/timing";
import { FormLink } from "../../forms/Dialog";
import { describeOptions, keysOf } from "../../model/options";
import { Empty, Loaded } from "../../widgets/Loaded";
import { Facts, Section } from "../../widgets/Page";
import { LogicalTime, RelativeTime } from "../../widgets/Time";
import { ScheduleControls } from "./ScheduleControls";
import { DECLARED_SCHEDULE, MISSED } from "./ScheduleForm";
import { Ticks } from "./Ticks";

const YEAR_HOURS = 366 * 24;
const TIMES_SHOWN = 4;

export function Schedules({ name, lock }: { name: FlowName; lock: string | undefined }): JSX.Element {
  const timelines = useList("/timeline", { ...name, hours: YEAR_HOURS }, "live");
  return (
    <Loaded resource={timelines}>
      {(all) =>
        all.length === 0 ? (
          <Empty>
            It has no schedule.{" "}
            <FormLink needs="SCHEDULE" form="schedule" unavailable={lock}>
              Add one
            </FormLink>
          </Empty>
        ) : (
          all.map(({ schedule, past, coming }) => (
            <Section
              key={schedule.id}
              title={describeTiming(schedule.setting)}
              actions={<ScheduleControls schedule={schedule} lock={lock} />}
            >
              {schedule.pause !== undefined && <p class="callout wary">{describePause(schedule.pause)}</p>}
              {schedule.isDeclared && <p class="remark">{DECLARED_SCHEDULE}</p>}
              <Setting schedule={schedule} coming={coming} />
              <Ticks ticks={past} zone={schedule.setting.zone} />
            </Section>
          ))
        )
      }
    </Loaded>
  );
}

function Setting({
  schedule: { name, user, nextTime, setting },
  coming,
}: {
  schedule: Schedule;
  coming: string[];
}): JSX.Element {
  const { zone, start, end, conditions = [], options = {} } = setting;
  const lastDay = asTyped(end);
  return (
    <Facts
      facts={{
        Next: nextTime && (
          <>
            {formatWithWeekday(nextTime)}, <RelativeTime value={nextTime} />
          </>
        ),
        Then: coming.slice(1, TIMES_SHOWN).map(formatWithWeekday).join("; "),
        Name: name,
        Cron: setting.cron && <code>{setting.cron}</code>,
        "Runs as": user,
        Start: start && <LogicalTime value={start} zone={zone} />,
        End:
          end &&
          lastDay &&
          (lastDay.includes("T") ? <LogicalTime value={end} zone={zone} /> : `${formatDate(lastDay)}, included`),
        Deadline: setting.deadline && `${setting.deadline} (${zone})`,
        "Missed ticks": setting.missed && MISSED[setting.missed],
        "Waits for": conditions.map(({ type, parameters }) => `${type} (${formatPairs(parameters)})`).join("; "),
        "Longest wait": conditions.length > 0 && setting.maxWait,
        ...describeOptions(options),
        Parameters: formatPairs(keysOf(options)),
      }}
    />
  );
}
