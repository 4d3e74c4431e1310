import type { JSX } from "preact";
import { send } from "../../api/client";
import { useGet } from "../../api/resource";
import type { Schedule } from "../../api/types";
import { pluralize } from "../../format/text";
import { FormLink } from "../../forms/Dialog";
import { FormDialog } from "../../forms/Form";
import { Field, LinesField, SelectField } from "../../forms/fields";
import { useParameter } from "../../navigation/location";
import { Action } from "../../widgets/Action";

const SCHEDULE = "/projects/{project}/flows/{flow}/schedules/{name}";

export function ScheduleControls({ schedule, lock }: { schedule: Schedule; lock: string | undefined }): JSX.Element {
  const { project, flow, name, user, pause, isDeclared, setting } = schedule;
  const path = { project, flow, name };
  const events =
    setting.conditions?.flatMap(({ type, parameters }) => (type === "event" && parameters.name) || []) ?? [];
  const form = useParameter("form");
  const open = useParameter("item") === name ? form : undefined;
  return (
    <>
      {events.length > 0 && (
        <FormLink needs="EXECUTE" form="event" item={name}>
          Post an event
        </FormLink>
      )}
      {pause === undefined ? (
        <Action needs="SCHEDULE" perform={() => send("post", `${SCHEDULE}/pause`, path)}>
          Pause
        </Action>
      ) : (
        <Action
          needs="SCHEDULE"
          isHarmless
          warning={<CatchUp schedule={schedule} />}
          perform={() => send("post", `${SCHEDULE}/resume`, path)}
        >
          Resume
        </Action>
      )}
      {!isDeclared && (
        <FormLink needs="SCHEDULE" form="schedule" item={name} unavailable={lock}>
          Edit
        </FormLink>
      )}
      <FormLink needs="ADMIN" form="owner" item={name}>
        Hand over
      </FormLink>
      {!isDeclared && (
        <Action
          needs="SCHEDULE"
          warning="The schedule and the record of its ticks are deleted. Its runs stay."
          perform={() => send("delete", SCHEDULE, path)}
        >
          Delete
        </Action>
      )}
      {open === "owner" && (
        <FormDialog
          title={`Hand over from ${user}`}
          submitLabel="Hand over"
          onSubmit={(formValues) => send("put", `${SCHEDULE}/owner`, path, { user: formValues.text("user") })}
        >
          <Field
            label="Runs as"
            name="user"
            required
            hint="Yourself, or anyone with the right Schedule if you are an admin of the server."
          />
        </FormDialog>
      )}
      {open === "event" && (
        <FormDialog
          title="Post an event"
          submitLabel="Post"
          onSubmit={(formValues) =>
            send(
              "post",
              "/projects/{project}/events/{name}",
              { project, name: formValues.text("name") },
              { payload: formValues.optional("payload") },
            )
          }
        >
          <p>Every tick of {project} that waits for the event gets it.</p>
          <SelectField label="Event" name="name" choices={Object.fromEntries(events.map((event) => [event, event]))} />
          <LinesField label="Payload" name="payload" />
        </FormDialog>
      )}
    </>
  );
}

/** Says which runs would start at once if the schedule were resumed. */
function CatchUp({ schedule: { project, flow, name } }: { schedule: Schedule }): JSX.Element {
  const { value, error } = useGet(`${SCHEDULE}/catch-up`, { project, flow, name }, "live");
  if (!value) {
    return <>{error ?? "Counting the missed ticks…"}</>;
  }
  const { missedTicks, runs } = value;
  return missedTicks === 0 ? (
    <>It has missed no tick, so nothing starts before the next one.</>
  ) : (
    <>
      It has missed {pluralize(missedTicks, "tick")}. Resuming starts{" "}
      {runs === 0 ? "no catch-up run" : pluralize(runs, "catch-up run")}.
    </>
  );
}
