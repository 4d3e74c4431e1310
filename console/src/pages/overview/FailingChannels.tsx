import type { JSX } from "preact";
import type { Overview } from "../../api/types";
import { pluralize } from "../../format/text";
import { projectLink } from "../../navigation/links";
import { Alert } from "../../widgets/Loaded";

/** Warns that a project's notifications are not arriving, because no notification can say so. */
export function FailingChannels({ channels }: { channels: Overview["failingChannels"] }): JSX.Element {
  return (
    <>
      {channels.map(({ project, receiver, failedTries, droppedNotices, lastError }) => (
        <Alert key={`${project}/${receiver}`}>
          Notifications of <a href={projectLink(project)}>{project}</a> do not reach {receiver}.{" "}
          {droppedNotices > 0
            ? `Headway has given up on ${pluralize(droppedNotices, "notification")}.`
            : `The last ${failedTries} tries have failed.`}{" "}
          {lastError}
        </Alert>
      ))}
    </>
  );
}
