import type { JSX } from "preact";
import type { Overview } from "../../api/types";
import { runLink } from "../../navigation/links";
import { Section } from "../../widgets/Page";
import { Table } from "../../widgets/Table";
import { RelativeTime } from "../../widgets/Time";
import { Decision } from "../run/Decision";

/** The jobs that wait for a person. An approver may have no right to open the run, so the buttons are here too. */
export function Approvals({ state }: { state: Overview }): JSX.Element | null {
  if (state.approvalCount === 0) {
    return null;
  }
  return (
    <Section title="Waiting for approval" count={state.approvalCount}>
      <Table
        rows={state.approvals}
        keyOf={({ run, job }) => `${run}:${job}`}
        columns={[
          {
            title: "Job",
            cell: ({ run, job, flow, project, mayRead }) => (
              <>
                <strong>{mayRead ? <a href={runLink(run, { job })}>{job}</a> : job}</strong>{" "}
                <small>{`in run ${run} of ${project}/${flow}`}</small>
              </>
            ),
          },
          { title: "Question", cell: ({ message }) => message },
          { title: "Since", kind: "minor", cell: ({ since }) => <RelativeTime value={since} /> },
          {
            title: "Actions",
            kind: "actions",
            cell: ({ run, job, message, mayDecide, approvers }) =>
              mayDecide ? (
                <Decision run={run} job={job} question={message} />
              ) : (
                <small>For {[...approvers, "someone with the right Execute"].join(" or ")}</small>
              ),
          },
        ]}
        empty="Nothing waits for approval."
      />
    </Section>
  );
}
