import type { JSX } from "preact";
import { send } from "../../api/client";
import { useList } from "../../api/resource";
import type { FlowName, Schedule } from "../../api/types";
import { formatWithWeekday } from "../../format/time";
import { describeTiming } from "../../format/timing";
import { FormLink } from "../../forms/Dialog";
import { Action } from "../../widgets/Action";
import { Empty, Loaded } from "../../widgets/Loaded";
import { Facts, Section } from "../../widgets/Page";
import { RelativeTime } from "../../widgets/Time";
import { MISSED } from "./ScheduleForm";
import { Ticks } from "./Ticks";

const YEAR_HOURS = 366 * 24;
const TIMES_SHOWN = 4;

export function Schedules({ name }: { name: FlowName }): JSX.Element {
  const timelines = useList("/timeline", { ...name, hours: YEAR_HOURS }, "live");
  return (
    <Loaded resource={timelines}>
      {(all) =>
        all.length === 0 ? (
          <Empty>
            It has no schedule.{" "}
            <FormLink needs="SCHEDULE" form="schedule">
              Add one
            </FormLink>
          </Empty>
        ) : (
          all.map(({ schedule, past, coming }) => (
            <Section
              key={schedule.id}
              title={describeTiming(schedule.setting)}
              actions={<Controls schedule={schedule} />}
            >
              {schedule.pause !== undefined && (
                <p class="callout wary">
                  {schedule.pause.startsWith("Paused") ? schedule.pause : `Paused: ${schedule.pause}`}
                </p>
              )}
              <Setting schedule={schedule} coming={coming} />
              <Ticks ticks={past} />
            </Section>
          ))
        )
      }
    </Loaded>
  );
}

function Controls({ schedule: { project, flow, name, pause } }: { schedule: Schedule }): JSX.Element {
  const path = { project, flow, name };
  return (
    <>
      {pause === undefined ? (
        <Action
          needs="SCHEDULE"
          perform={() => send("post", "/projects/{project}/flows/{flow}/schedules/{name}/pause", path)}
        >
          Pause
        </Action>
      ) : (
        <Action
          needs="SCHEDULE"
          perform={() => send("post", "/projects/{project}/flows/{flow}/schedules/{name}/resume", path)}
        >
          Resume
        </Action>
      )}
      <FormLink needs="SCHEDULE" form="schedule" item={name}>
        Edit
      </FormLink>
      <Action
        needs="SCHEDULE"
        warning="The schedule and the record of its ticks are deleted. Its runs stay."
        perform={() => send("delete", "/projects/{project}/flows/{flow}/schedules/{name}", path)}
      >
        Delete
      </Action>
    </>
  );
}

function Setting({
  schedule: { name, user, nextTime, setting },
  coming,
}: {
  schedule: Schedule;
  coming: string[];
}): JSX.Element {
  const pairs = (values: Record<string, string> = {}): string =>
    Object.entries(values)
      .map((pair) => pair.join("="))
      .join(", ");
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
        Deadline: setting.deadline && `${setting.deadline} (${setting.zone})`,
        "Missed ticks": setting.missed && MISSED[setting.missed],
        "Waits for": setting.conditions?.map(({ type, parameters }) => `${type} (${pairs(parameters)})`).join("; "),
        Parameters: pairs(setting.options?.parameters),
      }}
    />
  );
}
