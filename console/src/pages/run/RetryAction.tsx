import type { ComponentProps, JSX } from "preact";
import { useState } from "preact/hooks";
import { ApiError } from "../../api/client";
import { Dialog } from "../../forms/Dialog";
import { Form } from "../../forms/Form";
import { SelectField } from "../../forms/fields";
import { Action } from "../../widgets/Action";

export type MissingFiles = "RERUN" | "IGNORE";

export const MISSING_FILES: Record<MissingFiles, string> = {
  RERUN: "Run the earlier jobs again first",
  IGNORE: "Go on without their files",
};

type Props = Omit<ComponentProps<typeof Action>, "perform" | "needs"> & {
  perform: (missingFiles?: MissingFiles) => Promise<unknown>;
};

/** A button that retries a run or a job. If the run's directory is gone, it asks how to continue. */
export function RetryAction({ perform, ...action }: Props): JSX.Element {
  const [isAsking, setAsking] = useState(false);

  function askIfFilesAreGone(error: unknown): void {
    if (!(error instanceof ApiError && error.code === "MISSING_FILES")) {
      throw error;
    }
    setAsking(true);
  }

  return (
    <>
      <Action {...action} needs="EXECUTE" perform={() => perform().catch(askIfFilesAreGone)} />
      {isAsking && (
        <Dialog title="The run's files are gone" onClose={() => setAsking(false)}>
          <Form
            submitLabel="Go on"
            onSubmit={(formValues) =>
              perform(formValues.optional<MissingFiles>("missingFiles")).then(() => setAsking(false))
            }
          >
            <p>The run's directory has been deleted, with any files that its earlier jobs made.</p>
            <SelectField label="What to do" name="missingFiles" choices={MISSING_FILES} />
          </Form>
        </Dialog>
      )}
    </>
  );
}
