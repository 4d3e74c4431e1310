import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { send } from "../../api/client";
import { Dialog } from "../../forms/Dialog";
import { Form } from "../../forms/Form";
import { Field } from "../../forms/fields";

interface Props {
  run: number;
  job: string;
  /** What the job asks. */
  question: string | undefined;
}

/** The buttons that approve or reject a job. The server checks the right, because an approver needs none on the project. */
export function Decision({ run, job, question }: Props): JSX.Element {
  const [verb, setVerb] = useState<"Approve" | "Reject">();
  return (
    <>
      <button type="button" class="primary" onClick={() => setVerb("Approve")}>
        Approve
      </button>
      <button type="button" onClick={() => setVerb("Reject")}>
        Reject
      </button>
      {verb && (
        <Dialog title={`${verb} ${job} of run ${run}?`} onClose={() => setVerb(undefined)}>
          <Form
            submitLabel={verb}
            isDangerous={verb === "Reject"}
            onSubmit={(formValues) =>
              send(
                "post",
                verb === "Approve" ? "/runs/{run}/jobs/{job}/approve" : "/runs/{run}/jobs/{job}/reject",
                { run, job },
                { comment: formValues.optional("comment") },
              ).then(() => setVerb(undefined))
            }
          >
            {question && <p>{question}</p>}
            <Field label="Comment" name="comment" hint="It is kept with the job and in the audit log." />
          </Form>
        </Dialog>
      )}
    </>
  );
}
