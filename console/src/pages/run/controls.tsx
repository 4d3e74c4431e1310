import type { JSX } from "preact";
import { send } from "../../api/client";
import { useGet, useList } from "../../api/resource";
import type { Run, RunNode } from "../../api/types";
import { FormLink } from "../../forms/Dialog";
import { allJobs } from "../../model/nodes";
import { hasFailed, isFinal } from "../../model/status";
import { replaceQuery } from "../../navigation/location";
import { Action } from "../../widgets/Action";
import { LOCKED } from "../flow/FlowPage";
import { Decision } from "./Decision";
import { RetryAction } from "./RetryAction";

/** Clears the selected attempt, so that the new attempt is shown. */
const showLatest = (): void =>
  replaceQuery({
    attempt: undefined,
    task: undefined,
    find: undefined,
    "task-status": undefined,
    "task-after": undefined,
  });

export function RunControls({
  run: { id: run, project, flow, status, newerVersion, nodes = [] },
}: {
  run: Run;
}): JSX.Element {
  const isActive = !isFinal(status) && status !== "KILLING";
  const isLocked = useGet("/flows", { project, flow }).value?.items[0]?.lock !== undefined;
  const isPaused = status === "PAUSED";
  const canRetry = hasFailed(status) || (isActive && allJobs(nodes).some((job) => hasFailed(job.status)));
  return (
    <>
      {isActive && (
        <Action
          needs="EXECUTE"
          isPrimary={isPaused}
          perform={() => send("post", isPaused ? "/runs/{run}/resume" : "/runs/{run}/pause", { run })}
        >
          {isPaused ? "Resume" : "Pause"}
        </Action>
      )}
      {isActive && (
        <Action
          needs="EXECUTE"
          warning="What runs is killed, and the rest is cancelled."
          perform={() => send("post", "/runs/{run}/kill", { run })}
        >
          Kill the run
        </Action>
      )}
      {hasFailed(status) && (
        <FormLink needs="UPLOADPROJECTS" form="upload">
          Upload a fix
        </FormLink>
      )}
      {isFinal(status) && (
        <FormLink needs="EXECUTE" form="run" unavailable={isLocked ? LOCKED : undefined}>
          Run again
        </FormLink>
      )}
      {canRetry && (
        <RetryAction
          isPrimary={!(hasFailed(status) && newerVersion)}
          perform={(missingFiles) => send("post", "/runs/{run}/retry", { run }, { missingFiles }).then(showLatest)}
        >
          Retry failed jobs
        </RetryAction>
      )}
      {hasFailed(status) && newerVersion && (
        <RetryAction
          isPrimary
          perform={(missingFiles) =>
            send("post", "/runs/{run}/retry", { run }, { latest: true, missingFiles }).then(showLatest)
          }
        >
          {`Retry on version ${newerVersion}`}
        </RetryAction>
      )}
    </>
  );
}

export function JobControls({ run, node }: { run: Run; node: RunNode }): JSX.Element | null {
  if (run.status === "KILLING") {
    return null;
  }
  const path = { run: run.id, job: node.nestedId };
  const { status } = node;
  const isJob = !node.nodes;
  const waitsFor = status === "RUNNING" ? node.waitsFor : undefined;
  const rerun = (label: string, latest: boolean): JSX.Element => (
    <RetryAction
      warning={hasFailed(status) ? undefined : "It runs again, and so does all that comes after it."}
      perform={(missingFiles) =>
        send("post", "/runs/{run}/jobs/{job}/rerun", path, { latest, missingFiles }).then(showLatest)
      }
    >
      {label}
    </RetryAction>
  );
  return (
    <>
      {waitsFor === "APPROVAL" && <RunDecision run={run.id} job={node.nestedId} />}
      {isJob && (status === "RUNNING" || status === "QUEUED") && (
        <Action
          needs="EXECUTE"
          warning="It is not retried, and counts as failed."
          perform={() => send("post", "/runs/{run}/jobs/{job}/kill", path)}
        >
          Kill the job
        </Action>
      )}
      {isJob &&
        (hasFailed(status) ||
          status === "CANCELLED" ||
          status === "QUEUED" ||
          waitsFor === "TIME" ||
          waitsFor === "CONDITION") && (
          <RetryAction
            warning="The run goes on as if it had succeeded, with no outputs."
            perform={(missingFiles) => send("post", "/runs/{run}/jobs/{job}/succeed", path, { missingFiles })}
          >
            Mark as succeeded
          </RetryAction>
        )}
      {isFinal(status) && rerun("Rerun from here", false)}
      {isFinal(status) &&
        isFinal(run.status) &&
        run.newerVersion &&
        rerun(`Rerun on version ${run.newerVersion}`, true)}
    </>
  );
}

/** Offers the decision only to those who may make it. */
function RunDecision({ run, job }: { run: number; job: string }): JSX.Element | null {
  const approval = useList("/approvals", { run }).value?.find((pending) => pending.job === job);
  return approval?.mayDecide ? <Decision run={run} job={job} question={approval.message} /> : null;
}
